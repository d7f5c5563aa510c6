% The axial buds of a plantlet: the places where leaf stalks leave the main stem. After Batchelor's figure 3.20.
%
%     pipsh run examples/plant_buds.pl -g demo

% The stems are faint and the light uneven, so they are found by their thinness, not by a level.
plant :-
    gaussian_blur(1),
    black_hat(14),
    threshold(20),
    biggest_blob,
    fill_small_holes(30).

% A fork in a side shoot is a joint too, but no bud of the main stem.
bud(X, Y) :-
    keeping_images(( plant, limbs([spurs(12)], Limbs) )),
    main_stem(Limbs, Route, _),
    member(joint(X, Y), Route).

demo :-
    plantlet,
    forall(bud(X, Y), format("A bud at ~0f, ~0f.~n", [X, Y])).

plantlet :-
    blank_picture(260, 340, 255),
    forall(stem(Points), draw_line(Points, 150, 4)),
    forall(leaf_blade(X, Y, Degrees), fill_ellipse(X, Y, 18, 8, 130, Degrees)),
    store(evenly_lit),
    ramp_picture(260, 340),
    gain_offset(0.5, 120),
    recall(evenly_lit),
    multiply_images,
    add_noise(3).

stem([[130, 330], [128, 260], [134, 190], [128, 120], [132, 20]]).
stem([[128, 260], [70, 225]]).
stem([[134, 190], [175, 160], [215, 150]]).
stem([[175, 160], [182, 122]]).
stem([[128, 120], [88, 90]]).

leaf_blade(56, 217, 31).
leaf_blade(228, 147, -14).
leaf_blade(76, 81, 37).
