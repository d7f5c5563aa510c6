:- module(doubt_heuristics, []).
:- use_module(clauses).

/** <module> Close calls

A doubt changes no type. It marks the board `borderline` if the other reading would change its grade.
*/

doubt(nothing, 'only just enough evidence') if
    strength < 0.84.
doubt(encased_knot, 'some evidence of a dead knot') if
    type in [sound_knot, partly_encased_knot, spike_knot], evidence(encased_knot) > 0.25.
doubt(encased_knot, 'the evidence of a hole is divided') if
    type = hole, evidence(encased_knot) > 0.25.
doubt(hole, 'some evidence of a hole') if
    type = encased_knot, evidence(hole) > 0.2.
doubt(sound_knot, 'some evidence of a live knot') if
    type = encased_knot, evidence(sound_knot) + evidence(cracked_knot) > 0.35.
doubt(resin_pocket, 'some evidence of resin') if
    type in [check, pith], evidence(resin) > 0.25.
doubt(nothing, 'resin, but not for certain') if
    type = resin_pocket, strength < 0.92.
