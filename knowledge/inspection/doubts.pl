:- module(doubt_heuristics, []).
:- use_module(clauses).

/** <module> Close calls */

doubt(nothing, 'only just enough evidence') if strength < 0.82, \+ type = dismissed.
