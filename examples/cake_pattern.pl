% Watch the icing on an endless strip of cake, after Batchelor's figure 3.25. Only good cake is ever taught,
% and rules decide both what may be taught and when to stop the line.
%
%     pipsh run examples/cake_pattern.pl -g demo

% The current image is a length of the strip, with the icing white.
pattern([icing=Icing, rising=Rising, falling=Falling, upright=Upright, spread=Spread]) :-
    count_white_pixels(Icing),
    maplist(share_along(Icing), [-60, 60, 90], [Rising, Falling, Upright]),
    (   Icing > 0
    ->  ellipse_axes(_, Spread, _)
    ;   Spread = 0
    ).

% The share of the icing in which a short line fits at this angle.
share_along(Icing, Degrees, Share) :-
    keeping_images(( line_opening(6, Degrees), count_white_pixels(Pixels) )),
    Share is Pixels / max(1, Icing).

% The line is taken to be running well, but a length whose icing is in many pieces is not learned from.
learn_length :-
    count_blobs(Pieces),
    (   between(1, 3, Pieces)
    ->  pattern(Measures),
        teach_classifier(cake, Measures)
    ;   true
    ).

length_verdict(Verdict) :-
    pattern(Measures),
    classify(cake, Measures, Verdict).

% A short glitch looks home made. The line is stopped when three of five lengths in a row are faulty.
stop_at(Verdicts, Number) :-
    length(Five, 5),
    append([Before, Five, _], Verdicts),
    findall(Verdict == faulty, member(Verdict, Five), Tests),
    q_of_n(3, Tests),
    !,
    length(Before, Count),
    Number is Count + 5.

demo :-
    new_classifier(cake, good_examples, [margin(1.5)]),
    forall(between(1, 30, Seed), ( strip(good, Seed), learn_length )),
    strip(broken, 31),
    learn_length,
    taught_class(cake, good, Count),
    format("Learned from ~d of 31 lengths.~n", [Count]),
    run([good, good, broken, good, good, good, good]),
    run([good, good, good, good, cramped, thin, flat]).

run(States) :-
    findall(Verdict,
            ( nth1(N, States, State), Seed is 100 + N, strip(State, Seed), length_verdict(Verdict) ),
            Verdicts),
    (   stop_at(Verdicts, Number)
    ->  format("~w: stop the line at length ~d~n", [Verdicts, Number])
    ;   format("~w: keep going~n", [Verdicts])
    ).

% nozzle(State, Wavelength, Swing, Flow)
nozzle(good,    60, 25, 5).
nozzle(broken,  60, 25, 5).
nozzle(cramped, 40, 25, 5).
nozzle(flat,    60, 14, 5).
nozzle(thin,    60, 25, 2).

strip(State, Seed) :-
    nozzle(State, Wavelength, Swing, Flow),
    findall([X, Y],
            ( between(0, 120, Step),
              X is 2 * Step,
              Y is 40 + Swing * (1 + 0.04 * sin(7.3 * Seed)) * sin(2 * pi * X / Wavelength + Seed)
            ),
            Path),
    blank_picture(240, 80),
    draw_line(Path, 255, Flow),
    forall(( State == broken, between(1, 5, Gap) ), ( Left is 40 * Gap, fill_box(Left, 0, 12, 80, 0) )),
    add_noise(60, Seed),
    gaussian_blur(1),
    threshold.
