:- module(merging_heuristics, []).
:- use_module(clauses).

/** <module> Which candidates are parts of one feature */

absorb('a crack inside a knot is its check') if
    type in [sound_knot, encased_knot], other(type) = check, inside > 0.7.
absorb('the notch that a knot or hole makes in the edge') if
    other(missing) =:= 1, \+ known(missing), type in [sound_knot, encased_knot, hole], inside > 0.3.
merge('pieces of pith in line') if
    type = pith, other(type) = pith, gap_along < 15, gap_across < 0.
merge('pieces of a crack in line') if
    type = check, other(type) = check, gap_along < 8, gap_along > -8, gap_across < 0.
