% Bread baked in an open tin, after Batchelor's figures 3.26 and 3.27: one slice by a baker's rules,
% and a whole loaf, from its range map, by limits learned from good loaves.
%
%     pipsh run examples/loaf.pl -g demo

% fault(Wording, Measure, Test), in millimetres and degrees. The limits are made up for the example.
fault("its sides are not parallel",  splay,     [Splay]>>(Splay > 4)).
fault("a side is dented",            roughness, [Error]>>(Error > 1)).
fault("its top is flat",             dome,      [Radius]>>(Radius > 130)).
fault("it has too little overspill", overspill, [Mm]>>(Mm < 3)).
fault("it has too much overspill",   overspill, [Mm]>>(Mm > 14)).

% The current image is the silhouette of an upright slice, with a scale.
slice_faults(Faults) :-
    keeping_images(( biggest_blob, slice_measures(Measures) )),
    findall(Wording, ( fault(Wording, Name, Test), memberchk(Name=Value, Measures), call(Test, Value) ), Faults).

slice_measures([splay=Splay, roughness=Roughness, dome=Dome, overspill=Overspill]) :-
    edge_part(0.0-0.3, 0.5-0.92, Left),
    edge_part(0.7-1.0, 0.5-0.92, Right),
    edge_part(0.2-0.8, 0.0-0.4, Top),
    fit_line(Left, LeftX, _, LeftDegrees, LeftError),
    fit_line(Right, RightX, _, RightDegrees, RightError),
    Splay is asin(abs(sin((LeftDegrees - RightDegrees) * pi / 180))) * 180 / pi,
    Roughness is max(LeftError, RightError),
    ( fit_circle(Top, _, _, Dome, _) -> true ; Dome = 1.0Inf ),
    bounding_box(_, _, Width, _),
    millimetres_a_pixel(Mm),
    Overspill is Mm * (Width - (RightX - LeftX)) / 2.

% The edge points within these shares of the slice's width and height.
edge_part(Left-Right, Upper-Lower, Part) :-
    bounding_box(X0, Y0, Width, Height),
    edge_points(400, Points),
    findall([X, Y],
            ( member([X, Y], Points),
              Across is max(0, min(1, (X - X0) / Width)), Left =< Across, Across =< Right,
              Down is max(0, (Y - Y0) / Height), Upper =< Down, Down =< Lower
            ),
            Part).

millimetres_a_pixel(Mm) :-
    (   image_scale(Mm, _)
    ->  true
    ;   existence_error(scale, 'the picture: give it one with set_scale/1')
    ).

% The current image is a range map, half a millimetre a level. Each of seven cuts has limits of its own.
cuts(Cuts) :-
    upright_slices(x, 7, 0.5, [area=Area, height=Height],
                   ( white_area(Area), bounding_box(_, _, _, Rows), millimetres_a_pixel(Mm), Height is Rows * Mm ),
                   Slices),
    findall(Name-Measures, ( nth1(N, Slices, _-Measures), atom_concat(cut_, N, Name) ), Cuts).

% One odd cut is let pass.
loaf_verdict(Verdict) :-
    cuts(Cuts),
    findall(classify(Name, Measures, good), member(Name-Measures, Cuts), Tests),
    ( q_of_n(6, Tests) -> Verdict = good ; Verdict = faulty ).

demo :-
    forall(member(Name-Drawing, [ sound-slice(0, 16, 60, 0), splayed-slice(14, 16, 60, 0), dented-slice(0, 16, 60, 14),
                                  sunken-slice(0, 2, 18, 0) ]),
           ( call(Drawing), slice_faults(Faults), format("~w slice: ~p~n", [Name, Faults]) )),
    learn_loaves([190, 195, 200, 205, 210]),
    forall(member(Name-Dent, [sound-0, pitted-12, collapsed-60]),
           ( loaf(202, Dent), loaf_verdict(Verdict), format("~w loaf: ~w~n", [Name, Verdict]) )).

learn_loaves(Heights) :-
    findall(Cuts, ( member(Height, Heights), loaf(Height, 0), cuts(Cuts) ), [First|Others]),
    forall(member(Name-_, First), new_classifier(Name, limits)),
    forall(( member(Cuts, [First|Others]), member(Name-Measures, Cuts) ), teach_classifier(Name, Measures)).

slice(Splay, Overspill, Rise, Dent) :-
    blank_picture(320, 300),
    set_scale(0.5),
    Left is 60 + Splay,
    Right is 260 - Splay,
    Reach is 100 + Overspill,
    fill_polygon([[60, 90], [260, 90], [Right, 280], [Left, 280]]),
    fill_ellipse(160, 90, Reach, Rise),
    ( Dent > 0 -> fill_ellipse(58, 215, Dent, 25, 0) ; true ),
    threshold.

loaf(Height, Dent) :-
    blank_picture(140, 260),
    set_scale(1),
    forall(between(0, 9, Step),
           ( Inset is 20 + Step**2 // 2,
             Width is 140 - 2 * Inset,
             Level is Height - 5 * (9 - Step),
             fill_box(Inset, 20, Width, 220, Level)
           )),
    ( Dent > 0 -> fill_ellipse(70, 130, 30, Dent, 120) ; true ),
    gaussian_blur(1.5).
