% Follows logs from the forest to the mill by their ends. The pictures are drawn; with your own,
% loa(File) takes the place of draw_log_end.
%
%     pipsh run examples/log_yard.pl -g demo

%   name     seed  ovality  pith eccentricity
log(oak_101, 1,    0.04,    0.03).
log(oak_102, 2,    0.15,    0.14).

demo :-
    forall(log(Name, _, _, _), in_the_forest(Name)),
    at_the_mill(( photograph(oak_102, 130), weather )),
    at_the_mill(draw_log_end(3, 0.15, 0.14, 0, _, _)).      % the shape of oak_102, but another tree

in_the_forest(Name) :-
    photograph(Name, 0),
    enrol_log(Name),
    log_measures(End),
    format("~w: pith at ~0f, ~0f; ovality ~2f; pith eccentricity ~2f~n",
           [Name, End.pith_x, End.pith_y, End.ovality, End.pith_eccentricity]).

at_the_mill(Arrival) :-
    call(Arrival),
    (   identify_log(Name)
    ->  format("This is ~w.~n", [Name])
    ;   format("This log is not one of ours.~n")
    ).

photograph(Name, Degrees) :-
    log(Name, Seed, Ovality, Eccentricity),
    draw_log_end(Seed, Ovality, Eccentricity, Degrees, _, _).

% Another camera, and a tag nailed on since.
weather :-
    magnify(0.8),
    add_noise(4),
    fill_box(150, 90, 60, 36, [210, 225, 40]).
