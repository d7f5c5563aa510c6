% The hybrid recipe's regions with their evidence taken away, so that they are judged by appearance alone.

:- use_module(knowledge(inspection/recipe)).

based_on(hybrid).

measure_strip(Candidates) :-
    hybrid:find_regions,
    ip(measure_regions(strip, regions, Measured)),
    ip(evidence_channels(network, Channels)),
    maplist(without([strength, purity, knot|Channels]), Measured, Bare),
    maplist(recipe:gauged, Bare, Candidates).

without(Names, Candidate, Bare) :-
    findall(Name=Value, ( get_dict(Name, Candidate, Value), \+ memberchk(Name, Names) ), Kept),
    dict_create(Bare, _, Kept).
