% centring.pl again, with # for ip/1. After Batchelor's program 2.
% The shell declares # already. The book's own declaration has its last two arguments exchanged.
%
%     pipsh run examples/centring_with_hash.pl -g demo

shift_to_image_centre :-
    # enc,
    # thr,
    # cgr(X, Y),
    # imm(MiddleX, MiddleY),
    Right is MiddleX - X,
    Down is MiddleY - Y,
    # psh(Right, Down).

demo :-
    # blank_picture(201, 151, 100),
    # fill_box(140, 90, 41, 31, 160),
    shift_to_image_centre,
    # cgr(X, Y),
    format("The centroid is now at ~0f, ~0f.~n", [X, Y]).
