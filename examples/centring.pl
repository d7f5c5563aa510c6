% Move an object to the middle of the picture, calling each operator through ip/1.
% After program 1 of Batchelor, Intelligent Image Processing, section 3.3.2.
%
%     pipsh run examples/centring.pl -g demo

shift_to_image_centre :-
    ip(enc),                        % use the whole range of levels,
    ip(thr),                        % so that mid-grey parts object from ground
    ip(cgr(X, Y)),
    ip(imm(MiddleX, MiddleY)),
    Right is MiddleX - X,
    Down is MiddleY - Y,
    ip(psh(Right, Down)).

demo :-
    ip(blank_picture(201, 151, 40)),
    ip(fill_ellipse(50, 40, 30, 18, 90, 20)),
    shift_to_image_centre,
    ip(cgr(X, Y)),
    format("The centroid is now at ~0f, ~0f.~n", [X, Y]).
