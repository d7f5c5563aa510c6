% Where a robot should grip the flying leads of a coil, and which way each points. After Batchelor's figure 3.16.
%
%     pipsh run examples/wire_ends.pl -g demo

% A wire is what is darker than its surroundings and too thin to be the coil.
wires :-
    gaussian_blur(1),
    black_hat(6),
    threshold(40),
    keep_large_blobs(60).

% Where a wire runs into the coil it ends too, but not freely.
wire_end(X, Y, Degrees) :-
    keeping_images(( wires, limbs([spurs(8), reach(15)], Limbs) )),
    limb_tip(Limbs, X, Y, Degrees),
    keeping_images(( near_the_coil, level_at(X, Y, Level) )),
    Level =:= 0.

near_the_coil :-
    closing(6),
    threshold_otsu,
    negate,
    dilate(10).

demo :-
    coil,
    forall(wire_end(X, Y, Degrees), format("A wire ends at ~0f, ~0f, pointing ~0f degrees.~n", [X, Y, Degrees])).

coil :-
    blank_picture(360, 260, 210),
    fill_box(140, 150, 80, 70, 50),
    draw_line([[150, 155], [140, 110], [110, 80], [40, 80]], 70, 3),
    draw_line([[210, 155], [215, 120], [250, 100], [300, 50]], 70, 3),
    add_noise(5).
