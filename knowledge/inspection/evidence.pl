:- module(evidence_heuristics, []).
:- use_module(clauses).

/** <module> Heuristics that weigh a network's evidence */

dismiss('weak evidence') if strength < 0.75.
dismiss('a speck') if known(strength), area < 7.
type(hole, 'evidence of a hole') if evidence(knot) > 0.4, evidence(hole) > 0.4.
type(encased_knot, 'evidence of a dead knot') if evidence(knot) > 0.4, evidence(encased_knot) > evidence(sound_knot) + evidence(cracked_knot).
type(sound_knot, 'evidence of a live knot') if evidence(knot) > 0.4.
type(check, 'evidence of a crack') if evidence(crack) > 0.4.
type(resin_pocket, 'evidence of resin') if evidence(resin) > 0.4.
type(pith, 'evidence of pith') if evidence(pith) > 0.4.
type(blue_stain, 'evidence of stain') if evidence(blue_stain) > 0.4.
