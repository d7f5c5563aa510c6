:- module(views,
          [ pair_conclusions/2,
            lone_conclusions/2,
            view_facts/1,
            way_turned/3,
            spring_shows/4
          ]).

/** <module> The calls that Python makes to weigh one view of a board against another

A conclusion is a list: [type, Type, Reason], [set, Measure, Value, Reason] or [doubt, Instead, Reason].
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(findings, []).
:- use_module(knowledge(types)).
:- use_module(other_views, []).

%!  view_facts(-Facts:dict) is det.

view_facts(_{lightings: Lightings, openings: Openings, agreements: Agreements, cracks: Cracks, narrow: Narrow}) :-
    findall([View, Patch, Low, High], view_heuristics:lighting(View, Patch, Low, High), Lightings),
    findall([Name, Type], ( view_heuristics:listed_opening(Type), ( Name = Type ; synonym(Name, Type) ) ), Openings),
    findall([Type, Weight], view_heuristics:agreement(Type, Weight), Agreements),
    once(family(crack, Cracks)),
    once(family(pocket, Pockets)),
    append([Cracks, Pockets, [resin_streak]], Narrow).

%!  pair_conclusions(+Pairs:list(dict), -Conclusions:list) is det.
%
%   For each pair, `apart`, or what follows for its first from the two being one thing.

pair_conclusions(Pairs, Conclusions) :-
    maplist(pair_conclusion, Pairs, Conclusions).

pair_conclusion(Pair, Conclusions) :-
    concluded(join(_), Pair, _),
    !,
    get_dict(type, Pair, Type),
    (   concluded(refine(Type, Refined), Pair, Reason)
    ->  Conclusions = [[type, Refined, Reason]|Corrections]
    ;   Refined = Type,
        Conclusions = Corrections
    ),
    put_dict(type, Pair, Refined, Typed),
    findall([set, Measure, Value, Why], correction(Typed, Measure, Value, Why), Corrections).
pair_conclusion(_, apart).

correction(Pair, Measure, Value, Reason) :-
    view_heuristics:heuristic(correct(Measure, Written), Pair, Noted),
    findings:reason([Noted], Reason),
    (   Written = other(Name)
    ->  Value = Pair.other.Name
    ;   Value = Written
    ).

%!  lone_conclusions(+Blobs:list(dict), -Conclusions:list) is det.
%
%   What follows for each patch that no feature explains, or feature that no patch bears out.

lone_conclusions(Blobs, Conclusions) :-
    maplist(lone_conclusion, Blobs, Conclusions).

lone_conclusion(Blob, Conclusions) :-
    (   concluded(decide(Type), Blob, Reason)
    ->  Conclusions = [[type, Type, Reason]]
    ;   concluded(doubt(Instead), Blob, Reason)
    ->  Conclusions = [[doubt, Instead, Reason]]
    ;   Conclusions = []
    ).

concluded(Conclusion, Measures, Reason) :-
    once(view_heuristics:heuristic(Conclusion, Measures, Noted)),
    findings:reason([Noted], Reason).

%!  way_turned(+Agreements:list(list), +Most, -Way) is det.

way_turned(Agreements, Most, Way) :-
    findall(Each-Agreement, member([Each, Agreement], Agreements), Pairs),
    view_heuristics:turned(Pairs, Most, Way).

%!  spring_shows(+Length, +PixelAcross, +Step, -Shows:boolean) is det.

spring_shows(Length, PixelAcross, Step, Shows) :-
    (   view_heuristics:outline_shows_spring(Length, PixelAcross, Step)
    ->  Shows = true
    ;   Shows = false
    ).
