% A crack detector, with operators as bare predicates. After Batchelor's program 3.
% Mended: `Inb` is lnb, `and` is a comma, and • needs a priority below the comma's.
%
%     pipsh run examples/cracks.pl -g demo

% Dark marks up to 2 * N pixels wide become dark on a ground of 128, whatever the shading.
crk(N) :-
    wri(original),
    N • lnb,                        % the light sides of a crack grow over it,
    N • snb,                        % and everything else shrinks back
    rea(original),
    sub.

demo :-
    cracked_tile,
    crk(2),
    thr(0, 115),
    kgr(10),
    cbl(Cracks),
    bounding_box(X, Y, Width, Height),
    format("~d crack, in a box of ~dx~d pixels at ~d, ~d.~n", [Cracks, Width, Height, X, Y]).

% Unevenly lit, with a stain as dark as the crack but too wide to be one.
cracked_tile :-
    ramp_picture(240, 160),
    gain_offset(0.4, 130),
    fill_ellipse(180, 110, 25, 25, 70),
    draw_line([[30, 20], [70, 60], [80, 100], [120, 130]], 70).
