% A recipe with nothing learned in it, so that tests of geometry do not depend on the weights.

:- use_module(knowledge(inspection/recipe)).

looks_for([encased_knot, wane, hole]).

measure_strip(Candidates) :-
    ip(clear_wood(strip, [_, Green, _])),
    Dark is Green * 6 // 10,
    ip(threshold(0, Dark)),
    mask_candidates(Candidates).

finish_board(Board, Candidates, Findings) :-
    interpret(Board, Candidates, Findings).

dismiss('too small') if \+ known(missing), area < 12.
type(encased_knot, 'dark') if void < 0.5.
