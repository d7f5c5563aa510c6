:- module(grading_compiler, [compile_rules/1]).

/** <module> Checks as clauses

Grading is mostly arithmetic over lists, so each check is compiled to a _probe_: a numbered clause
Rules:probe(Number, View, Unknown-Reading). Checks that say the same share a probe, which runs once a board.

  * View is view(Rules, Board, Features, Groups, Memo, Reach). Groups has a list for each set of types and sides
    that some probe reads; Rules:file/4 puts a feature into all of its groups at once.
  * Unknown has a bit for each measure that was needed and missing; Rules:unknown_name/2 names the bits.
  * Reading is reading(Slack, Measured, Limit, Features, Parts) if Slack is less than Reach, else `none`.
    A limit is broken when its slack is below -1e-6.

A condition compiles to two goals, one for true and one for false. When neither holds it is unknown.
*/

:- use_module(measures).
:- use_module(subject).
:- use_module(vocabulary).

%!  compile_rules(+Rules) is det.

compile_rules(Rules) :-
    dynamic(Rules:[ type_number/2, probe/3, probe_number/2, group_number/2, unknown_name/2, plan/4, file/4,
                    share/3, class_probe/2, fixed/1, scan_number/2 ]),
    findall(Type, Rules:feature_type(Type), Types),
    forall(nth0(Number, Types, Type), assertz(Rules:type_number(Type, Number))),
    forall(member(Side, [face, back, left, right]), unknown_bit(Rules, side(Side), _)),
    current_prolog_flag(optimise, Before),
    setup_call_cleanup(set_prolog_flag(optimise, true), compile_checks(Rules), set_prolog_flag(optimise, Before)),
    compile_filing(Rules),
    compile_settings(Rules).

compile_checks(Rules) :-
    Rules:grades(Grades),
    findall(Number, ( nth0(Number, Grades, Grade), once(compile_grade(Rules, Number, Grade)) ), Numbers),
    assertz(Rules:grade_numbers(Numbers)),
    forall(Rules:class(Class, Written),
           (   condition(Rules, board, Written, Condition),
               probe(Rules, [face], holds(Condition), Probe),
               assertz(Rules:class_probe(Class, Probe))
           )).

% plan(Grade, JudgedSides, Regards, Steps): a step is the checks to skip if one group is empty.
compile_grade(Rules, Number, Grade) :-
    findall(Id-Check, Rules:check(Id, _, Grade, _, Check), Numbered),
    pairs_values(Numbered, Checks),
    judged_sides(Checks, Sides),
    sides_mask(Sides, Mask),
    findall(Regard, ( member(Check, Checks), regard(Rules, Check, Regard) ), Regards),
    findall(Group-(Id-Probe), ( member(Id-Check, Numbered), step(Rules, Id, Check, Group, Probe) ), Pairs),
    sort(1, @>=, Pairs, Sorted),
    group_pairs_by_key(Sorted, Unordered),
    sort(2, @=<, Unordered, Steps),
    assertz(Rules:plan(Number, Mask, Regards, Steps)),
    forall(member(Id-check(On, When, share(Selection, _)), Numbered),
           (   conditional_probe(Rules, On, When, none(Selection), Probe),
               assertz(Rules:share(Number, Id, Probe))
           )).

regard(Rules, check(_, When, regard(Selection, Type)), Probe-Number) :-
    conditional_probe(Rules, [face, back, left, right], When, none(Selection), Probe),
    Rules:type_number(Type, Number).

step(Rules, Id, check(Sides, When, Test0), Group, Probe) :-
    \+ memberchk(Test0, [allow(_), share(_, _), regard(_, _), nothing_else]),
    placed(Rules, Id, Test0, Test),
    conditional_probe(Rules, Sides, When, Test, Probe),
    (   When == true,
        vacuous_without(Test, selection(Types, _, _))
    ->  group(Rules, Sides, Types, Group)
    ;   Group = 0
    ),
    (   When-Test = true-none(selection(_, true, _))
    ->  assertz(Rules:fixed(Id))
    ;   true
    ).

placed(Rules, Id, stopped(Why), stopped(Place, Why)) :-
    !,
    Rules:check(Id, Number, _, _, _),
    Rules:written(Number, _, _, _, Place).
placed(_, _, Test, Test).

vacuous_without(each(Selection, _), Selection).
vacuous_without(none(Selection), Selection).
vacuous_without(holds(compare(=<, over(_, Selection, _), Limit)), Selection) :-
    \+ ( sub_term(Part, Limit), ( Part == (-) ; Part = value(_) ; number(Part), Part < 0 ) ).

numbered(Rules, Table, Key, Number, New) :-
    Fact =.. [Table, Key, Number],
    (   Rules:Fact
    ->  New = false
    ;   table_size(Rules, Table, Count),
        Number is Count + 1,
        assertz(Rules:Fact),
        New = true
    ).

table_size(Rules, Table, Count) :-
    functor(Head, Table, 2),
    (   predicate_property(Rules:Head, number_of_clauses(Count))
    ->  true
    ;   Count = 0
    ).

unknown_bit(Rules, Name, Bit) :-
    numbered(Rules, unknown_name, Name, Number, _),
    Bit is 1 << (Number - 1).

group(Rules, Sides, Types, Number) :-
    findall(Slot, ( member(Type, Types), member(Side, Sides), slot(Rules, Type, Side, Slot) ), Slots),
    sort(Slots, Key),
    numbered(Rules, group_number, Key, Number, _).

compile_filing(Rules) :-
    findall(Slots, Rules:group_number(Slots, _), Groups),
    forall(slot(Rules, _, _, Slot),
           (   maplist(filed(Slot, Feature), Groups, Lists, Rests),
               Before =.. [groups|Lists],
               After =.. [groups|Rests],
               assertz(Rules:file(Slot, Feature, Before, After))
           )),
    findall([], member(_, Groups), Nothing),
    Empty =.. [groups|Nothing],
    table_size(Rules, probe_number, Probes),
    assertz(Rules:blank(Empty, Probes)),
    assertz(Rules:file_all([], Filed, Filed)),
    assertz(Rules:(file_all([One|Others], All, None) :- arg(2, One, Its), file(Its, One, All, More),
                                                         file_all(Others, More, None))).

filed(Slot, Feature, Slots, List, Rest) :-
    (   memberchk(Slot, Slots)
    ->  List = [Feature|Rest]
    ;   List = Rest
    ).

compile_settings(Rules) :-
    constant(Rules, measuring_error, Error),
    constant(Rules, crack_measuring_error, CrackError),
    type_numbers(Rules, crack, Cracks),
    assertz(Rules:errors(Error, CrackError, Cracks)),
    Rules:setting(review_types, Which),
    type_numbers(Rules, Which, Types),
    assertz(Rules:review_types(Types)).

type_numbers(Rules, Which, Numbers) :-
    family_types(Rules, Which, Types),
    maplist(Rules:type_number, Types, Numbers).

                /*  Probes  */

conditional_probe(Rules, Sides, When, Test, Probe) :-
    (   When == true
    ->  probe(Rules, Sides, Test, Probe)
    ;   probe(Rules, Sides, when(When, Test), Probe)
    ).

probe(Rules, Sides, Test, Number) :-
    numbered(Rules, probe_number, Sides-Test, Number, New),
    (   New == true
    ->  context(Rules, Sides, Context, View),
        once(probe_body(Test, Context, Result, Body)),
        Context = context(_, _, Whole, _, _, _),
        assertz(Rules:(probe(Number, Whole, Found) :- Whole = View, Body, Found = Result))
    ;   true
    ).

% context(Rules, Sides, View, BoardFields, FeatureFields, Reach) names the variables of the clause being made.
context(Rules, Sides, context(Rules, Sides, _, Fields, [], Reach), view(_, Board, _, _, _, Reach)) :-
    board_term(Board, Fields).

probe_body(when(Condition, Test), Context, Result, Body) :-
    phrase(truth(Condition, Context, True, False), Needs),
    fetch(Context, Test, Inner, Fetch),
    prepared(Needs, Prepare),
    missing(Needs, Bits, Unknown, Missing),
    Body = ( Prepare,
             (   True
             ->  Fetch, Result = Inner
             ;   False
             ->  Result = 0-none
             ;   Fetch, Inner = Bits-_, Missing, Result = Unknown-none
             ) ).
probe_body(each(Selection, Condition), Context, Unknown-Reading, (Scan, grading_aggregates:worst_miss(Misses, Reading))) :-
    scan(Context, Selection, miss(Condition), Misses, Unknown, Scan).
probe_body(none(Selection), Context, Unknown-Reading, Body) :-
    scan(Context, Selection, number, Numbers, Unknown, Scan),
    Body = ( Scan,
             (   Numbers == []
             ->  Reading = none
             ;   length(Numbers, Count), Slack is -Count, Reading = reading(Slack, Count, 0, Numbers, [])
             ) ).
probe_body(over(Kind, Selection, Each), Context, Unknown-(Value-Numbers), Body) :-
    scan(Context, Selection, item(Each), Items, Unknown, Scan),
    Body = ( Scan, grading_aggregates:aggregate(Kind, Items, Value, Numbers) ).
probe_body(holds(Condition), Context, Result, Body) :-
    phrase(miss(Condition, Context, Slack-Measured-Limit, Misses, Holds), Needs),
    prepared(Needs, Prepare),
    missing(Needs, 0, Unknown, Missing),
    (   memberchk(features(Numbers), Needs)
    ->  true
    ;   Numbers = []
    ),
    % A total that lacks some features can show that an upper limit is broken, and nothing else.
    (   Condition = compare(Op, over(_, _, _), _),
        memberchk(Op, [=<, <])
    ->  Sure = true
    ;   memberchk(partial(_), Needs)
    ->  Sure = (Unknown == 0)
    ;   Sure = true
    ),
    (   Condition = compare(_, _, _)
    ->  Decided = fail
    ;   Decided = Holds
    ),
    if_seen(Context, Result,
            ( Prepare, Missing,
              (   Sure, Misses
              ->  Result = Unknown-reading(Slack, Measured, Limit, Numbers, [])
              ;   Sure, Decided
              ->  Result = 0-none
              ;   Result = Unknown-none
              ) ),
            Body).
probe_body(unchecked(Why), Context, Result, Body) :-
    arg(1, Context, Rules),
    unknown_bit(Rules, Why, Bit),
    if_seen(Context, Result, Result = Bit-none, Body).
probe_body(decided_by(Closure), Context, Result, Body) :-
    Context = context(Rules, Sides, View, _, _, _),
    closure_bit(Rules, Closure, Bit),
    if_seen(Context, Result, grading_own_rules:decided(View, Sides, Closure, Bit, Result), Body).
probe_body(stopped(Place, Why), _, _, throw(stopped_limit(Place, Why))).

if_seen(context(_, Sides, _, Board, _, _), Result, Goal, Body) :-
    (   memberchk(face, Sides)
    ->  Body = Goal
    ;   sides_mask(Sides, Mask),
        memberchk(seen-Seen, Board),
        Body = ( Seen /\ Mask =:= 0 -> Result = 0-none ; Goal )
    ).

closure_bit(Rules, Closure, Bit) :-
    functor(Closure, Name, _),
    unknown_bit(Rules, Name, Bit).

fetch(context(Rules, Sides, View, _, _, _), Test, Result, grading_judge:probed(Probe, View, Result)) :-
    probe(Rules, Sides, Test, Probe).

% scan(+Context, +Selection, +What, -List, -Unknown, -Goal): Goal lists What of each feature selected.
scan(context(Rules, Sides, View, _, _, _), selection(Types, Filter, _), What, List, Unknown, Goal) :-
    group(Rules, Sides, Types, Group),
    numbered(Rules, scan_number, Sides-Filter-What, Number, New),
    atom_concat(scan_, Number, Name),
    (   New == true
    ->  compile_scan(Rules, Sides, Filter, What, Name)
    ;   true
    ),
    Call =.. [Name, Features, View, List, 0, Unknown],
    Goal = ( arg(4, View, Groups), arg(Group, Groups, Features), Call ).

compile_scan(Rules, Sides, Filter, What, Name) :-
    context(Rules, Sides, context(_, _, View, Board, _, Reach), Shape),
    feature_term(Feature, Fields),
    Context = context(Rules, Sides, View, Board, Fields, Reach),
    phrase(truth(Filter, Context, Selected, Rejected), FilterNeeds),
    phrase(entry(What, Context, Entry, Listed, Passed), Needs),
    maplist(prepared, [FilterNeeds, Needs], [PrepareFilter, Prepare]),
    missing(FilterNeeds, Unknown0, Unknown1, MissingFilter),
    missing(Needs, Unknown0, Unknown1, Missing),
    End =.. [Name, [], _, [], Unknown, Unknown],
    Head =.. [Name, [Feature|Features], View, List, Unknown0, Unknown],
    Next =.. [Name, Features, View, Rest, Unknown1, Unknown],
    Skip = ( List = Rest, Unknown1 = Unknown0 ),
    Take = ( Prepare, ( Listed -> List = [Entry|Rest], Unknown1 = Unknown0 ; Passed -> Skip ; List = Rest, Missing ) ),
    (   Filter == true
    ->  Step = Take
    ;   Step = ( PrepareFilter, ( Selected -> Take ; Rejected -> Skip ; List = Rest, MissingFilter ) )
    ),
    term_variables(Shape, Variables),
    (   member(Variable, Variables),
        contains_var(Variable, Step)
    ->  Unpack = (View = Shape)
    ;   Unpack = true
    ),
    assertz(Rules:End),
    assertz(Rules:(Head :- Unpack, Step, Next)).

% entry(+What, +Context, -Entry, -Listed, -Passed)//
entry(number, Context, Number, true, fail) -->
    { field(Context, number, Number) }.
entry(item(Expression), Context, item(Along, Length, Value, Number), (Known, Value is Term), fail) -->
    { maplist(field(Context), [along, length, number], [Along, Length, Number]) },
    known_values([Expression], Context, [Term], Known).
entry(miss(Condition), Context, miss(Slack, Measured, Limit, Number), Misses, Holds) -->
    { field(Context, number, Number) },
    miss(Condition, Context, Slack-Measured-Limit, Misses, Holds).

field(context(_, _, _, _, Fields, _), Name, Value) :-
    memberchk(Name-Value, Fields).

% miss(+Condition, +Context, -Figures, -Misses, -Holds)//: Holds is only tried if Misses fails.
miss(compare(Op, Left, Right), Context, Slack-Measured-Limit, Misses, Known) -->
    !,
    known_values([Left, Right], Context, [A, B], Known),
    { slack(Op, A, B, Term),
      arg(6, Context, Reach),
      Misses = ( Known, Term < Reach, Slack is Term, Measured is A, Limit is B )
    }.
miss(Condition, Context, -1-null-null, False, True) -->
    truth(Condition, Context, True, False).

slack(=<,  A, B, B - A).
slack(>=,  A, B, A - B).
slack(<,   A, B, B - A - 2.0e-6).
slack(>,   A, B, A - B - 2.0e-6).
slack(=:=, A, B, -abs(A - B)).
slack(=\=, A, B, abs(A - B) - 2.0e-6).

                /*  Conditions and expressions

    These list their needs: first(Goal) to run beforehand, nullable(Value, Bit), partial(Unknown) for a total
    that may lack features, and features(Numbers) for what makes it up.  */

truth(true, _, true, fail) --> [].
truth(not(Condition), Context, False, True) -->
    truth(Condition, Context, True, False).
truth(and(A, B), Context, (TrueA, TrueB), (FalseA -> true ; FalseB)) -->
    truth(A, Context, TrueA, FalseA),
    truth(B, Context, TrueB, FalseB).
truth(or(A, B), Context, True, False) -->
    truth(and(not(A), not(B)), Context, False, True).
truth(compare(Op, Left, Right), Context, (Known, Slack >= -1.0e-6), (Known, Slack < -1.0e-6)) -->
    known_values([Left, Right], Context, [A, B], Known),
    { slack(Op, A, B, Slack) }.
truth(flag(Measure), Context, Value == true, Value == false) -->
    value(Measure, Context, Value).
truth(among(Measure, Names), Context, memberchk(Value, Names), (Value \== null, \+ memberchk(Value, Names))) -->
    value(Measure, Context, Value).
truth(known(Measure), Context, Known, \+ Known) -->
    known_values([Measure], Context, _, Known).
truth(satisfies(Closure), context(_, Sides, View, _, _, _), Answer == true, Answer == false) -->
    [ first(grading_own_rules:satisfied(View, Sides, Closure, Answer)) ].

known_values(Expressions, Context, Terms, Known, Needs, Rest) :-
    phrase(values(Expressions, Context, Terms), Own),
    foldl(known, Own, true, Known),
    append(Own, Rest, Needs).

known(Need, Known0, Known) :-
    (   Need = nullable(Value, _)
    ->  Known = (Known0, Value \== null)
    ;   Known = Known0
    ).

values([], _, []) --> [].
values([Expression|Expressions], Context, [Term|Terms]) -->
    value(Expression, Context, Term),
    values(Expressions, Context, Terms).

value(Number, _, Number) --> { number(Number) }, !.
value(measure(_, _, Source), Context, Term) -->
    value(Source, Context, Term).
value(op(Function, Arguments), Context, Term) -->
    values(Arguments, Context, Terms),
    { Term =.. [Function|Terms] }.
value(board(Name), Context, Value) -->
    { arg(4, Context, Fields),
      memberchk(Name-Value, Fields)
    },
    nullable(Name, Context, Value).
value(feature(Name), Context, Value) -->
    { field(Context, Name, Value) },
    nullable(Name, Context, Value).
value(declared(Name), Context, Value) -->
    { Context = context(Rules, _, _, Fields, _, _),
      memberchk(declared-Dict, Fields),
      unknown_bit(Rules, Name, Bit)
    },
    [ first(( get_dict(Name, Dict, Value), Value \== unknown -> true ; Value = null )), nullable(Value, Bit) ].
value(side_width, Context, Value) -->
    { arg(2, Context, Sides) },
    (   { subtract(Sides, [left, right], []) }
    ->  value(board(thickness), Context, Value)
    ;   { \+ subtract(Sides, [face, back], []),
          field(Context, slot, Slot)
        }
    ->  { arg(4, Context, [_, width-Width, thickness-Thickness|_]) },
        [ first(( Slot /\ 2 =:= 0 -> Value = Width ; Value = Thickness )) ],
        nullable(thickness, Context, Value)
    ;   value(board(width), Context, Value)
    ).
value(over(Kind, Selection, Each), Context, Value) -->
    { fetch(Context, over(Kind, Selection, Each), Unknown-(Value-Numbers), Fetch) },
    [ first(Fetch), partial(Unknown), features(Numbers) ].
value(value(Closure), context(Rules, Sides, View, _, _, _), Value) -->
    { closure_bit(Rules, Closure, Bit) },
    [ first(grading_own_rules:valued(View, Sides, Closure, Value)), nullable(Value, Bit) ].

nullable(Name, Context, Value) -->
    (   { memberchk(Name, [length, width, breadth, along, across, plugged]) }
    ->  []
    ;   { arg(1, Context, Rules),
          unknown_bit(Rules, Name, Bit)
        },
        [ nullable(Value, Bit) ]
    ).

prepared([], true).
prepared([Need|Needs], Goal) :-
    prepared(Needs, Rest),
    (   Need = first(First)
    ->  Goal = (First, Rest)
    ;   Goal = Rest
    ).

% missing(+Needs, ?Unknown0, -Unknown, -Goal): Goal adds the bits of what is missing.
missing([], Unknown0, Unknown, Unknown = Unknown0).
missing([Need|Needs], Unknown0, Unknown, Goal) :-
    (   Need = nullable(Value, Bit)
    ->  Goal = ( ( Value == null -> Unknown1 is Unknown0 \/ Bit ; Unknown1 = Unknown0 ), Rest )
    ;   Need = partial(Bits)
    ->  Goal = ( Unknown1 is Unknown0 \/ Bits, Rest )
    ;   Unknown1 = Unknown0,
        Goal = Rest
    ),
    missing(Needs, Unknown1, Unknown, Rest).
