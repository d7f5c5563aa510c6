% Name a leaf in two ways: its form by a botanist's key, and its species by the most like leaf that was taught.
%
%     pipsh run examples/leaf_key.pl -g demo
%     pipsh run examples/leaf_key.pl -g "learn_species('leaves'), save_classifier(species, 'species.json')"
%     pipsh run examples/leaf_key.pl -g "load_classifier('species.json', species), loa('leaf.png'), report"

% couplet(Name, Question, IfSo, IfNot)
couplet(start,   lobed,        lobed,                 unlobed).
couplet(lobed,   long_midrib,  form(pinnately_lobed), form(palmate)).
couplet(unlobed, narrow,       form(lance_shaped),    wide).
couplet(wide,    notched_base, form(heart_shaped),    oval).
couplet(oval,    toothed,      form(toothed_oval),    form(smooth_oval)).

lobed :-
    bays(0.015, Bays),
    length(Bays, Count),
    Count >= 4.

long_midrib :-
    ellipse_axes(Length, Width, _),
    Length > 1.65 * Width,
    !.
% A rounder leaf may be wider than it is long. Its midrib is the line in which it best mirrors itself.
long_midrib :-
    ellipse_axes(Length, Width, Axis),
    Length > 1.2 * Width,
    radii_by_angle(Radii),
    reverse(Radii, Mirrored),
    correlate_radii(Mirrored, Radii, _, TwiceMidrib),
    cos((TwiceMidrib - 2 * Axis) * pi / 180) > 0.

narrow :-
    ellipse_axes(Length, Width, _),
    Length > 3.5 * Width.

notched_base :-
    ellipse_axes(Length, Width, _),
    Length < 1.4 * Width,
    bays(Bays),
    member(bay(_, _, _, Depth), Bays),
    Depth > 0.1 * Width.

toothed :-
    sharp_points(30, 0.006, Corners),
    aggregate_all(count, ( member(Corner, Corners), get_dict(turn, Corner, Turn), Turn > 0 ), Teeth),
    Teeth >= 10.

% The current image is a white leaf on black. Answers are those given on the way to its form.
leaf_form(Form, Answers) :-
    keeping_images(( biggest_blob, keyed(start, Form, Answers) )).

keyed(form(Form), Form, []).
keyed(Couplet, Form, [Answer|Answers]) :-
    couplet(Couplet, Question, IfSo, IfNot),
    (   call(Question)
    ->  Answer-Next = Question-IfSo
    ;   Answer-Next = not(Question)-IfNot
    ),
    keyed(Next, Form, Answers).

% Folder has a folder of PNG silhouettes for each species.
learn_species(Folder) :-
    new_shape_classifier(species),
    forall(directory_member(Folder, File, [recursive(true), extensions([png])]),
           ( file_directory_name(File, Parent),
             file_base_name(Parent, Species),
             loa(File),
             teach_shape(species, Species)
           )).

report :-
    leaf_form(Form, Answers),
    shape_class(species, Species),
    format("~w: ~w, since ~w~n", [Species, Form, Answers]).

demo :-
    new_shape_classifier(species),
    forall(( model(Species, _, _, _, _), member(Stretch, [0.9, 1.1]) ),
           ( leaf(Species, Stretch, 0), teach_shape(species, Species) )),
    forall(model(Species, _, _, _, _), ( leaf(Species, 1.04, 50), report )).

% model(Species, Slenderness, Waves, WaveDepth, NotchDepth)
model(maple,  1.0, 5,  0.22, 0).
model(oak,    1.8, 8,  0.2,  0).
model(willow, 5.0, 0,  0,    0).
model(redbud, 1.0, 0,  0,    0.5).
model(alder,  1.5, 36, 0.03, 0).
model(laurel, 2.2, 0,  0,    0).

leaf(Species, Stretch, Degrees) :-
    model(Species, Slenderness, Waves, Depth, Notch),
    findall([X, Y],
            ( between(-360, 359, Step),
              Angle is Step * pi / 360,
              Radius is 150 * (1 + Depth * cos(Waves * Angle) - Notch * exp(-5 * (pi - abs(Angle)))),
              X is 200 + Radius * cos(Angle),
              Y is 200 + Radius * sin(Angle) / Slenderness / Stretch
            ),
            Outline),
    blank_picture(400, 400),
    fill_polygon(Outline),
    threshold,
    rotate(Degrees).
