:- module(refinement_heuristics, []).
:- use_module(clauses).

/** <module> Finer types, from what was gauged */

refine(check, split, 'a crack that reaches the end') if end_distance < 3, length > 20.
