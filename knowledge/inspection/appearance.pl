:- module(appearance_heuristics, []).
:- use_module(clauses).

/** <module> Heuristics that work from size, shape, tone and surroundings alone */

dismiss('too small') if area < 8.
dismiss('hardly darker than the wood round it') if contrast > 0.88.
type(hole, 'the background shows through') if void > 0.6, elongation < 4, minor > 5.
type(check, 'a thin dark line along the grain') if elongation > 8, breadth < 1.5, angle < 30.
type(pith, 'a long brown band') if elongation > 6, length > 50, angle < 15.
type(resin_pocket, 'a dark lens along the grain') if elongation > 3, angle < 25.
type(encased_knot, 'dark and compact') if darkest < 0.4.
type(sound_knot, 'brown and compact') if elongation < 5.
