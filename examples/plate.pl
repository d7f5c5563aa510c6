% Accept or reject a porcelain plate by the four rules of Batchelor's section 3.3.1.
% His first rule speaks of a single crack and his fourth allows five, so the first is read as of each crack.
%
%     pipsh run examples/plate.pl -g demo

% plate_rule(Number, Wording, Lengths, Test): Lengths are those of all the flaws, in millimetres.
plate_rule(1, "no crack is over 1 mm long",           Lengths, forall(member(Length, Lengths), Length =< 1)).
plate_rule(2, "all flaws together are under 1.5 mm",  Lengths, ( sum_list(Lengths, Total), Total < 1.5 )).
plate_rule(3, "there are at most 20 spots",           Lengths, at_most(20, spot, Lengths)).
plate_rule(4, "there are at most 5 cracks",           Lengths, at_most(5, crack, Lengths)).

flaw(spot, Length)  :- Length < 0.1.
flaw(crack, Length) :- Length >= 0.1.

at_most(Most, Kind, Lengths) :-
    include(flaw(Kind), Lengths, Flaws),
    length(Flaws, Count),
    Count =< Most.

% The current picture is a close view of the glaze, with a scale.
broken_rules(Numbers) :-
    (   image_scale(_, _)
    ->  true
    ;   existence_error(scale, 'the picture: give it one with set_scale/1')
    ),
    findall(Length, ( object(dark_flaws, Flaw), object_measure(Flaw, length, Length) ), Lengths),
    findall(Number, ( plate_rule(Number, _, Lengths, Test), \+ Test ), Numbers).

dark_flaws :-
    to_grey,
    black_hat(8),
    threshold(40).

acceptable_plate :-
    broken_rules([]).

demo :-
    forall(member(Spots-Cracks, [6-[0.5], 0-[1.2], 22-[], 10-[0.2, 0.2, 0.2, 0.2, 0.2, 0.2]]),
           ( glaze(Spots, Cracks),
             format("~d spots, and cracks of ~w mm: ", [Spots, Cracks]),
             report
           )).

report :-
    broken_rules(Numbers),
    findall(Wording, ( member(Number, Numbers), plate_rule(Number, Wording, _, _) ), Wordings),
    atomic_list_concat(Wordings, '; ', Text),
    (   Numbers == []
    ->  writeln(acceptable)
    ;   format("rejected, since it is false that ~w~n", [Text])
    ).

glaze(Spots, Cracks) :-
    blank_picture(320, 200, 230),
    set_scale(0.02),
    forall(between(1, Spots, N), ( X is 12 * N, fill_box(X, 20, 2, 2, 90) )),
    forall(nth1(N, Cracks, Mm),
           ( Y is 40 + 20 * N, Pixels is round(Mm / 0.02), fill_box(30, Y, Pixels, 1, 90) )),
    add_noise(3).
