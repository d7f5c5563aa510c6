:- module(heuristics,
          [ concluded/4,
            typed/3,
            refined/3,
            corrected/3,
            is_feature/1
          ]).

/** <module> The order in which the heuristics are tried

The first clause that holds has its way. A recipe's own clauses come first. Those that weigh evidence
hold only where there is some; what they leave undecided is judged by its appearance.
*/

:- use_module(lineage).
:- use_module(evidence, []).
:- use_module(appearance, []).
:- use_module(outline, []).
:- use_module(merging, []).
:- use_module(refinement, []).
:- use_module(doubts, []).

source(outline_heuristics).
source(evidence_heuristics).
source(refinement_heuristics).
source(merging_heuristics).
source(doubt_heuristics).
source(appearance_heuristics).

%!  concluded(+Recipe, ?Conclusion, +Measures:dict, -Reason) is semidet.
%
%   The first conclusion of its kind that the measures support.

concluded(Recipe, Conclusion, Measures, Reason) :-
    once(supported(Recipe, Conclusion, Measures, Reason)).

supported(Recipe, Conclusion, Measures, Reason) :-
    (   lineage(Recipe, Module)
    ;   \+ overruled(Conclusion, Measures),
        source(Module)
    ),
    current_predicate(Module:heuristic/3),
    Module:heuristic(Conclusion, Measures, Reason).

%   A type that the recipe's own clause gave is not for the shipped heuristics to change.

overruled(refine(_, _), Typed) :-
    get_dict(reasons, Typed, [reason(_, File, _, _)|_]),
    \+ sub_atom(File, 0, _, _, 'knowledge/').

%!  typed(+Recipe, +Candidate:dict, -Typed:dict) is det.
%
%   Typed has a `type`, which may be `dismissed` or `review`, and the `reasons` for it.

typed(Recipe, Candidate, Typed) :-
    (   concluded(Recipe, decide(Type), Candidate, Reason)
    ->  Reasons = [Reason]
    ;   Type = review,
        Reasons = []
    ),
    Typed = Candidate.put(_{type: Type, reasons: Reasons}).

%!  refined(+Recipe, +Typed:dict, -Refined:dict) is det.
%
%   Apply refinements until none is left, never returning to an earlier type.

refined(Recipe, Typed, Refined) :-
    refined(Recipe, Typed, [Typed.type], Refined).

refined(Recipe, Typed, [From|Earlier], Refined) :-
    concluded(Recipe, refine(From, To), Typed, Reason),
    \+ memberchk(To, [From|Earlier]),
    !,
    refined(Recipe, Typed.put(_{type: To, reasons: [Reason|Typed.reasons]}), [To, From|Earlier], Refined).
refined(_, Typed, _, Typed).

%!  corrected(+Recipe, +Typed:dict, -Corrected:dict) is det.
%
%   Apply the first correction of each measure.

corrected(Recipe, Typed, Corrected) :-
    findall(Name-(Value-Reason), supported(Recipe, correct(Name, Value), Typed, Reason), Found),
    sort(1, @<, Found, Firsts),
    foldl(correction, Firsts, Typed, Corrected).

correction(Name-(Value-Reason), Typed, Corrected) :-
    append(Typed.reasons, [Reason], Reasons),
    Corrected = Typed.put([Name=Value, reasons=Reasons]).

%!  is_feature(+Typed:dict) is semidet.

is_feature(Typed) :-
    get_dict(type, Typed, Type),
    \+ memberchk(Type, [dismissed, review]).
