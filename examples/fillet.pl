% Find a bone in the x-ray of a chicken "butterfly", after Batchelor's section 3.5.3. No two are of one size or
% shape, so a boneless one is first bent to fit, by anchor points, and then subtracted.
% Its breastbone ridge is as thin and bright as a bone, so a filter alone would report that too.
%
%     pipsh run examples/fillet.pl -g demo

% The current picture is the sample, and the slot `boneless` holds the reference.
% Fails for a piece that cannot be fitted, such as one with no notch: that is not a piece without bones.
bones(Places) :-
    keeping_images(( inner_meat, store(meat) )),
    keeping_images(( subtract_reference(boneless, [centroid, islands(2, 0.85, bay), edge(24, bay)]),
                     gaussian_blur(1),
                     threshold(12),
                     recall(meat),
                     darker,
                     keep_large_blobs(15),
                     measure_blobs(Blobs)
                   )),
    findall(X-Y, ( member(Blob, Blobs), _{x: X, y: Y} :< Blob ), Places).

% The very edge never fits to the pixel.
inner_meat :-
    plain_objects,
    erode(8).

demo :-
    butterfly(1, 1, 1, none),
    store(boneless),
    forall(member(Bone, [none, [[95, 150], [110, 162]]]),
           ( butterfly(1.12, 0.93, 0.85, Bone),
             rotate(20),
             bones(Places),
             length(Places, Count),
             format("Bones: ~d~n", [Count]),
             forall(member(X-Y, Places), format("  at ~0f, ~0f~n", [X, Y]))
           )).

% Thicker meat is brighter.
butterfly(Wide, Long, Thick, Bone) :-
    blank_picture(300, 260),
    forall(( between(0, 7, Step), member(Side, [-1, 1]) ),
           ( X is 150 + Side * 42 * Wide,
             RadiusX is Wide * (58 - 6 * Step),
             RadiusY is Long * (90 - 10 * Step),
             Level is round(Thick * (80 + 17 * Step)),
             Lean is Side * 20,
             fill_ellipse(X, 130, RadiusX, RadiusY, Level, Lean)
           )),
    gaussian_blur(2),
    store(flesh),
    blank_picture(300, 260),
    Upper is 130 - 10 * Long,
    Lower is 130 + 50 * Long,
    draw_line([[150, Upper], [150, Lower]], 36, 4),
    ( Bone == none -> true ; draw_line(Bone, 36, 3) ),
    gaussian_blur(1.5),
    recall(flesh),
    add_clipped,
    add_noise(2).
