% How far a robot must turn each piece of a child's toy to fit its hole. After Batchelor's figure 3.14.
% No one way of finding direction suits them all, so orientation/2 chooses one for the hole, by rule.
%
%     pipsh run examples/toy_shapes.pl -g demo

:- dynamic hole/3.

% The current image shows the hole.
learn_hole(Name) :-
    teach_shape(holes, Name),
    (   orientation(Method, Degrees)
    ->  assertz(hole(Name, Method, Degrees))
    ;   assertz(hole(Name, none, 0))
    ).

% The current image shows a piece, which fits the hole once it is turned clockwise by the least Turn.
fits(Name, Method, Turn) :-
    shape_class(holes, Name),
    hole(Name, Method, Wanted),
    (   Method == none
    ->  Turn = 0
    ;   orientation(Method, Degrees),
        orientation_period(Method, Period),
        Turn is Wanted - Degrees - Period * round((Wanted - Degrees) / Period)
    ).

demo :-
    retractall(hole(_, _, _)),
    new_shape_classifier(holes),
    forall(piece(Name, _), ( show(Name, 0), learn_hole(Name) )),
    forall(piece(Name, _),
           ( show(Name, 140),
             fits(Hole, Method, Turn),
             format("~w: turn it ~0f degrees (~w)~n", [Hole, Turn, Method])
           )).

piece(disc,       fill_ellipse(120, 120, 70, 70)).
piece(rectangle,  fill_box(40, 80, 160, 80)).
piece(triangle,   regular(3, [90])).
piece(star,       regular(8, [90, 30])).
piece(hexagon,    regular(6, [80])).
piece(cross,      ( fill_box(40, 95, 160, 50), fill_box(95, 40, 50, 160) )).
piece(semicircle, ( fill_ellipse(120, 90, 80, 80), fill_box(0, 0, 240, 90, 0) )).
piece(plate,      ( fill_box(55, 55, 130, 130), fill_ellipse(150, 120, 18, 18, 0) )).
piece(bitten,     ( fill_ellipse(120, 120, 70, 70), fill_ellipse(120, 60, 25, 35, 0) )).

show(Name, Degrees) :-
    piece(Name, Drawing),
    blank_picture(240, 240),
    call(Drawing),
    threshold,
    rotate(Degrees).

regular(Corners, Radii) :-
    length(Radii, Kinds),
    findall([X, Y],
            ( between(1, Corners, N),
              Kind is N mod Kinds,
              nth0(Kind, Radii, Radius),
              X is 120 + Radius * cos(2 * pi * N / Corners),
              Y is 120 + Radius * sin(2 * pi * N / Corners)
            ),
            Points),
    fill_polygon(Points).
