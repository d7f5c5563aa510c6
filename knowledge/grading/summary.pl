:- module(grading_summary, [summary/2]).

/** <module> A loaded rule set as data and in words, for Python

Tables go as text, parted by the ASCII unit and record separators,
as that crosses the bridge many times faster than terms.
*/

:- use_module(measures).
:- use_module(problems).
:- use_module(sandbox).

%!  summary(+Rules, -Text:string) is det.
%
%   Text has a row for each fact, led by the name of its table.

summary(Rules, Text) :-
    with_output_to(string(Text), forall(row(Rules, Cells), write_row(Cells))).

write_row(Cells) :-
    atomic_list_concat(Cells, '\x1f\', Row),
    write(Row),
    put_char('\x1e\').

row(Rules, [grade, Grade]) :-
    Rules:grades(Grades),
    member(Grade, Grades).
row(Rules, [type, Type, Harmless]) :-
    Rules:type_number(Type, _),
    (   Rules:harmless(Type)
    ->  Harmless = harmless
    ;   Harmless = ''
    ).
row(Rules, [synonym, Name, Type]) :-
    Rules:synonym(Name, Type).
row(Rules, [family, Name|Types]) :-
    Rules:family(Name, _),
    family_types(Rules, Name, Types).
row(Rules, [setting, Name, Text, File, Line]) :-
    Rules:setting(Name, Value),
    term_text(Value, Text),
    (   Rules:declared(setting(Name, _), File:Line)
    ->  true
    ;   File:Line = '':0
    ).
row(Rules, [limit, Number, Grade, Ref, Text, File, Line]) :-
    Rules:grades(Grades),
    Rules:written(Number, Grade, Ref, Limit, File:Line),
    memberchk(Grade, Grades),
    term_text(Limit, Text).
row(Rules, [check, Number, Grade, Ref, Kind, What, Things, Measure, Op, Unit, Sides, Types, Fraction]) :-
    Rules:check(_, Number, Grade, Ref, check(On, When, Test)),
    functor(Test, Kind, _),
    once(phrase(check_words(On, When, Test), Words)),
    atomic_list_concat(Words, What),
    once(figures(Test, Measure, Op, Unit)),
    (   first_selection(Test, Selection)
    ->  once(phrase(things(Selection), Parts)),
        atomic_list_concat(Parts, Things),
        arg(1, Selection, Named)
    ;   Things-Named = ''-[]
    ),
    atomic_list_concat(On, ' ', Sides),
    atomic_list_concat(Named, '\t', Types),
    (   Test = share(_, Fraction)
    ->  true
    ;   Fraction = 0
    ).
row(Rules, [unknown, Text]) :-
    Rules:unknown_name(Name, _),
    (   Name = side(Side)
    ->  (   memberchk(Side, [left, right])
        ->  Text = edges
        ;   Text = Side
        )
    ;   Text = Name
    ).
row(Rules, [unused, Name, Arity, File, Line]) :-
    Rules:defines(Name/Arity, File:Line),
    \+ declaration(Name/Arity),
    \+ Rules:calls(Name/Arity).
row(_, [declaration, Name, Arity]) :-
    declaration(Name/Arity).
row(Rules, [flag, Flag]) :-
    member(Flag, [uses_operators, runs_code]),
    once(Rules:Flag).
row(Rules, [face, Which]) :-
    Rules:graded_face(Which).

first_selection(Test, Selection) :-
    Selection = selection(_, _, _),
    once(sub_term(Selection, Test)).

figures(none(_), count, =<, count).
figures(Test, Measure, Op, Unit) :-
    memberchk(Test, [each(_, compare(Op, Left, _)), holds(compare(Op, Left, _))]),
    unit(Left, Unit),
    (   sub_term(over(_, _, Each), Left)
    ->  true
    ;   Each = Left
    ),
    (   Each == 1
    ->  Measure = count
    ;   sub_term(measure(Measure, _, _), Each)
    ->  true
    ;   Measure = ''
    ).
figures(_, '', '', '').

check_words(Sides, When, Test) -->
    test(Test),
    (   { Sides == [face] ; Sides = [_, _|_], \+ ( Test = each(_, _), \+ memberchk(face, Sides) ) }
    ->  []
    ;   { Sides == [back] }
    ->  [' on the back']
    ;   { Sides = [Edge] }
    ->  [' on the ', Edge, ' edge']
    ;   { Sides == [left, right] }
    ->  [' on an edge']
    ;   []
    ),
    (   { When == true }
    ->  []
    ;   [', where '], condition(When)
    ).

test(each(Selection, compare(_, Left, _))) --> !, quantity(Left), [' of '], things(Selection).
test(each(Selection, Condition))           --> things(Selection), [' must be '], condition(Condition).
test(holds(compare(_, Left, _)))           --> !, quantity(Left).
test(holds(Condition))                     --> condition(Condition).
test(none(Selection))                      --> things(Selection).
test(allow(Selection))                     --> things(Selection).
test(share(Selection, _))                  --> ['boards with '], things(Selection).
test(regard(Selection, Type))              --> things(Selection), [' regarded as '], name(Type).
test(decided_by(Closure))                  --> name(Closure).
test(unchecked(Why))                       --> [Why].
test(_)                                    --> [].

things(selection(_, Filter, Written)) -->
    names(Written),
    (   { Filter == true }
    ->  []
    ;   [' ('], condition(Filter), [')']
    ).

names(any)            --> !, ['any feature'].
names(all_but(Which)) --> !, ['anything but '], names(Which).
names([])             --> !.
names([Last])         --> !, names(Last).
names([Name|Names])   --> !, names(Name), [' or '], names(Names).
names(Name)           --> name(Name).

name(Term) -->
    { functor(Term, Name, _),
      atomic_list_concat(Words, '_', Name),
      atomic_list_concat(Words, ' ', Spaced)
    },
    [Spaced].

condition(true)                     --> [anything].
condition(and(A, B))                --> condition(A), [' and '], condition(B).
condition(or(A, B))                 --> condition(A), [' or '], condition(B).
condition(not(Condition))           --> ['not '], condition(Condition).
condition(flag(Measure))            --> quantity(Measure).
condition(known(Measure))           --> quantity(Measure), [' known'].
condition(satisfies(Closure))       --> name(Closure).
condition(among(Measure, Names))    --> quantity(Measure), [' is '], names(Names).
condition(compare(Op, Left, Right)) -->
    { memberchk(Op-Words, [ (=<)-' at most ', (<)-' under ', (>=)-' at least ', (>)-' over ',
                            (=:=)-' is ', (=\=)-' is not ' ]) },
    quantity(Left), [Words], quantity(Right),
    (   { number(Right), unit(Left, mm) }
    ->  [' mm']
    ;   []
    ).

quantity(Number) -->
    { number(Number),
      format(atom(Text), "~8g", [Number])
    },
    [Text].
quantity(measure(Name, _, _))          --> name(Name).
quantity(value(Closure))               --> name(Closure).
quantity(over(Kind, Selection, 1))     --> ['number of '], things(Selection), extent(Kind).
quantity(over(largest, Selection, Of)) --> ['largest '], quantity(Of), [' of '], things(Selection).
quantity(over(Kind, Selection, Of))    --> ['total '], quantity(Of), [' of '], things(Selection), extent(Kind).
quantity(op(Op, [A, B])) -->
    { current_op(_, _, Op) },
    operand(A), [' ', Op, ' '], operand(B).
quantity(op(Function, [A, B]))         --> [Function, '('], quantity(A), [', '], quantity(B), [')'].
quantity(op(Function, [A]))            --> [Function, '('], quantity(A), [')'].

operand(op(Op, Arguments)) -->
    { memberchk(Op, [+, -]) },
    !,
    ['('], quantity(op(Op, Arguments)), [')'].
operand(Expression) -->
    quantity(Expression).

extent(per(Span)) --> [' in any '], quantity(Span), [' mm'].
extent(section)   --> [' at one cross-section'].
extent(_)         --> [].
