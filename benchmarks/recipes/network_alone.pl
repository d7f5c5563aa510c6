% The hybrid recipe's regions, kept above one strength and given the network's best class.
% The strength is the one at which recall and precision are best together on the held-back boards.

:- use_module(knowledge(inspection/recipe)).

based_on(hybrid).

least_strength(0.85).

class_type(sound_knot,   _{type: sound_knot}).
class_type(encased_knot, _{type: encased_knot}).
class_type(cracked_knot, _{type: sound_knot, check_mm: 0.5}).
class_type(hole,         _{type: hole}).
class_type(crack,        _{type: check}).
class_type(resin,        _{type: resin_pocket}).
class_type(pith,         _{type: pith}).
class_type(blue_stain,   _{type: blue_stain}).

measure_strip(Candidates) :-
    hybrid:find_regions,
    ip(measure_regions(strip, regions, Candidates)).

finish_board(_, Candidates, Findings) :-
    convlist(best_class, Candidates, Findings).

best_class(Candidate, Finding) :-
    least_strength(Least),
    Candidate.strength >= Least,
    aggregate_all(max(Share, Typed),
                  ( class_type(Class, Typed), get_dict(Class, Candidate, Share) ),
                  max(_, Best)),
    Finding = Best.put(_{along_mm: Candidate.along, across_mm: Candidate.across, length_mm: Candidate.length,
                         width_mm: Candidate.width, box_px: Candidate.box}).
