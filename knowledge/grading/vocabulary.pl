:- module(grading_vocabulary, [limit_checks/3, unlisted_checks/3, judged_sides/2, vocabulary_word/1]).

/** <module> The kinds of limit

A limit comes to a list of check(Sides, When, Test), each of which can be broken by itself. Test is one of

| each(Selection, Condition) | every such feature meets Condition |
| none(Selection), allow(Selection) | |
| holds(Condition) | of the board, or of totals over its features |
| share(Selection, Fraction) | of the boards in a parcel |
| regard(Selection, Type) | such features are graded as Type |
| decided_by(Closure), unchecked(Why), nothing_else, stopped(Why) | |
*/

:- use_module(problems).
:- use_module(measures).
:- use_module(sandbox).

%!  vocabulary_word(?Form) is nondet.

vocabulary_word(Form) :-
    member(Form, [ each(types, condition), allow(types), none(types), on(sides, limit), together(sides, limit),
                   when(condition, limit), within(zone, limit), outside(zone, limit), as_for(grade),
                   regard(types, type), unchecked(why), satisfies(predicate), decided_by(predicate), nothing_else,
                   count(types), count(types, per(length)), total(types, measure),
                   total(types, measure, per(length)), section(types, measure), largest(types, measure),
                   boards_with(types) ]).

%!  limit_checks(+Rules, +Limit, -Checks:list) is det.

limit_checks(Rules, Limit, Checks) :-
    Scope = scope{rules: Rules, sides: [face], pooled: false, when: true, zone: true, open: []},
    phrase(limit(Limit, Scope), Checks).

limit([], _) --> !.
limit([Limit|Limits], Scope) --> !, limit(Limit, Scope), limit(Limits, Scope).
limit((First, Second), Scope) --> !, limit([First, Second], Scope).
limit(on(Written, Limit), Scope) -->
    !,
    { sides(Written, Sides) },
    limit(Limit, Scope.put(_{sides: Sides, pooled: false})).
limit(together(Written, Limit), Scope) -->
    !,
    { sides(Written, Sides) },
    limit(Limit, Scope.put(_{sides: Sides, pooled: true})).
limit(when(Written, Limit), Scope) -->
    !,
    { condition(Scope.rules, board, Written, Condition),
      both(Scope.when, Condition, When)
    },
    limit(Limit, Scope.put(when, When)).
limit(within(Zone, Limit), Scope) -->
    !,
    { zone(Zone, Inside) },
    zoned(Inside, Limit, Scope).
limit(outside(Zone, Limit), Scope) -->
    !,
    { zone(Zone, Inside) },
    zoned(not(Inside), Limit, Scope).
limit(as_for(Grade), Scope) -->
    !,
    { borrowed_checks(Grade, Scope, Checks) },
    sequence_placed(Checks, Scope).
limit(each(Which, Written), Scope) -->
    !,
    { selection(Scope.rules, Which, Selection),
      condition(Scope.rules, feature, Written, Condition),
      conjuncts(Condition, Parts),
      findall(true-each(Selection, Part), member(Part, Parts), Checks)
    },
    sequence_placed(Checks, Scope).
limit(Limit, Scope) -->
    { test(Limit, Scope.rules, Test) },
    placed(Test, Scope).

test(allow(Which), Rules, allow(Selection)) :- !, selection(Rules, Which, Selection).
test(none(Which), Rules, none(Selection))   :- !, selection(Rules, Which, Selection).
test(nothing_else, _, nothing_else)         :- !.
test('$stopped'(Why), _, stopped(Why))      :- !.
test(unchecked(Why), _, unchecked(Name)) :-
    !,
    format(atom(Name), "~w", [Why]).
test(decided_by(Closure), Rules, decided_by(Closure)) :-
    !,
    safe_closure(Rules, Closure, 2).
test(regard(Which, As), Rules, regard(Selection, Type)) :-
    !,
    selection(Rules, Which, Selection),
    (   family_types(Rules, As, [Type])
    ->  true
    ;   refuse("a feature can be regarded as one type only, not as ~w", [As])
    ).
test(boards_with(Which) =< Written, Rules, share(Selection, Fraction)) :-
    !,
    selection(Rules, Which, Selection),
    constant(Rules, Written, Fraction),
    (   Fraction >= 0, Fraction =< 1
    ->  true
    ;   refuse("a share of a parcel lies between 0 and 1: did you mean percent(~w)?", [Written])
    ).
test(Written, Rules, holds(Condition)) :-
    (   is_condition(Written, Rules)
    ->  condition(Rules, board, Written, Condition)
    ;   lacks_comparison(Written)
    ->  refuse("~w needs a comparison after its last bracket, as in count(hole, per(1000)) =< 3", [Written])
    ;   findall(Form, vocabulary_word(Form), Forms),
        unknown_name('kind of limit', Written, Forms)
    ).

lacks_comparison(Written) :-
    functor(Written, Name, _),
    memberchk(Name, [count, total, section, largest, boards_with]).

is_condition(Written, Rules) :-
    functor(Written, Name, Arity),
    (   memberchk(Name/Arity, [(;)/2, not/1, (\+)/1, one_of/2, known/1, satisfies/1])
    ;   Arity == 2,
        current_op(700, xfx, Name)
    ;   Rules:measure(Written, flag)
    ),
    !.

sides(Written, Sides) :-
    flatten([Written], Names),
    maplist(side_name, Names, Lists),
    append(Lists, Named),
    intersection([face, back, left, right], Named, Sides),
    (   Sides == []
    ->  refuse("on([], ...) names no side", [])
    ;   true
    ).

side_name(Name, Sides) :-
    Names = [ face-[face], back-[back], left-[left], right-[right], faces-[face, back], edges-[left, right],
              all_sides-[face, back, left, right] ],
    (   memberchk(Name-Sides, Names)
    ->  true
    ;   pairs_keys(Names, Known),
        unknown_name(side, Name, Known)
    ).

% A feature is in a zone if any part of it is.
zone(first(Span),        start < Span) :- !.
zone(last(Span),         end > board_length - Span) :- !.
zone(ends(Span),         end_distance < Span) :- !.
zone(margins(Span),      edge_distance < Span) :- !.
zone(between(From, To), (end > From, start < To)) :- !.
zone(Zone, _) :-
    unknown_name(zone, Zone, [first(mm), last(mm), ends(mm), margins(mm), between(from, to)]).

zoned(Written, Limit, Scope) -->
    { condition(Scope.rules, feature, Written, Condition),
      both(Scope.zone, Condition, Zone)
    },
    limit(Limit, Scope.put(zone, Zone)).

both(true, Condition, Condition) :- !.
both(Condition, true, Condition) :- !.
both(First, Second, and(First, Second)).

% On the face, as_for/1 brings all of a grade's limits. Elsewhere it brings those on the face's features.
borrowed_checks(Grade, Scope, Checks) :-
    Rules = Scope.rules,
    (   memberchk(Grade, Scope.open)
    ->  refuse("as_for(~w) leads back to itself", [Grade])
    ;   ( Rules:written(_, Grade, _, _, _) ; Rules:grades(Grades), memberchk(Grade, Grades) )
    ->  findall(Limit, Rules:written(_, Grade, _, Limit, _), Limits)
    ;   Rules:grades(Grades),
        unknown_name(grade, Grade, Grades)
    ),
    phrase(limit(Limits, Scope.put(_{sides: [face], when: true, zone: true, open: [Grade|Scope.open]})), All),
    (   Scope.sides == [face]
    ->  findall(Sides-When-Test, member(check(Sides, When, Test), All), Checks)
    ;   findall(When-Test, ( member(check([face|_], When, Test), All), about_features(Test) ), Checks)
    ).

about_features(Test) :-
    Test \= share(_, _),
    \+ ( Test = holds(_), \+ by_side(Test) ).

sequence_placed([], _) --> [].
sequence_placed([Check|Checks], Scope) -->
    { (   Check = Sides-Condition-Test
      ->  Own = Scope.put(_{sides: Sides, pooled: true})
      ;   Check = Condition-Test,
          Own = Scope
      ),
      both(Scope.when, Condition, When)
    },
    placed(Test, Own.put(when, When)),
    sequence_placed(Checks, Scope).

placed(Test0, Scope, Checks, Rest) :-
    in_zone(Scope.zone, Test0, Test),
    When = Scope.when,
    (   Scope.pooled == false,
        by_side(Test)
    ->  Sides = Scope.sides,
        findall(check([Side], When, Test), member(Side, Sides), Checks, Rest)
    ;   Checks = [check(Scope.sides, When, Test)|Rest]
    ).

by_side(decided_by(_)).
by_side(holds(Condition)) :-
    sub_term(Part, Condition),
    memberchk(Part, [over(_, _, _), side_width, value(_), satisfies(_)]),
    !.

in_zone(true, Test, Test) :- !.
in_zone(Zone, Test0, Test) :-
    mapsubterms(narrowed(Zone), Test0, Test).

narrowed(Zone, selection(Types, Condition0, Written), selection(Types, Condition, Written)) :-
    both(Condition0, Zone, Condition).

%!  judged_sides(+Checks, -Sides:ordset) is det.

judged_sides(Checks, Sides) :-
    findall(Side, ( member(check(Some, _, Test), Checks), Test \= regard(_, _), member(Side, Some) ), Named),
    sort([face|Named], Sides).

%!  unlisted_checks(+Rules, +Checks, -Implied:list) is det.
%
%   Implied forbids each type on each judged side for which none of a grade's Checks names it.
%   A type named only by allow/1 under a condition is permitted under that condition alone.

unlisted_checks(Rules, Checks, Implied) :-
    judged_sides(Checks, Judged),
    findall(naming(Sides, Types, Condition),
            ( member(Check, Checks), naming(Check, Sides, Types, Condition) ),
            Namings),
    findall(check(Sides, true, Test),
            ( Rules:feature_type(Type),
              \+ Rules:harmless(Type),
              findall(Test0-Side, ( member(Side, Judged), unlisted(Type, Side, Namings, Test0) ), Pairs),
              keysort(Pairs, Sorted),
              group_pairs_by_key(Sorted, Groups),
              member(Test-Sides, Groups)
            ),
            Implied).

naming(check(Sides, When, allow(selection(Types, Filter, _))), Sides, Types, Condition) :-
    !,
    both(When, Filter, Condition).
naming(check(Sides, _, Test), Sides, Types, true) :-
    Test \= regard(_, _),
    (   Test = holds(Condition)
    ->  sub_term(selection(Types, _, _), Condition)
    ;   compound(Test),
        arg(1, Test, selection(Types, _, _))
    ).

unlisted(Type, Side, Namings, Test) :-
    \+ names(Namings, Type, Side, true),
    findall(Condition, names(Namings, Type, Side, Condition), Conditions),
    Selection = selection([Type], true, Type),
    (   Conditions = [First|Others]
    ->  foldl(either, Others, First, Any),
        Test = each(Selection, Any)
    ;   Test = none(Selection)
    ).

names(Namings, Type, Side, Condition) :-
    member(naming(Sides, Types, Condition), Namings),
    memberchk(Type, Types),
    memberchk(Side, Sides).

either(Second, First, or(First, Second)).
