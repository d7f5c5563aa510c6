:- module(grading_loader, [load_rules/5, unload_rules/1]).

/** <module> Loading a rule set

Each load fills a fresh module, Rules, which then holds

| grades(Grades), setting(Name, Value), graded_face(Which) | |
| feature_type/1, family/2, harmless/1, synonym/2 | those of types.pl and the file's own |
| limit(Grade, Ref, Limit) | the limits in force, with their clause bodies run |
| written(Number, Grade, Ref, Limit, File:Line) | the same, with the limits of inherited grades that were left out |
| check(Id, Number, Grade, Ref, Check) | what they come to; see vocabulary.pl |

Clause bodies run once, here. They can see no board and keep no state, so would say the same every time.
*/

:- use_module('../types', []).
:- use_module(problems).
:- use_module(reader).
:- use_module(sandbox).
:- use_module(measures).
:- use_module(vocabulary).
:- use_module(compiler).
:- use_module(summary).

%!  load_rules(+Rules, +Sources:list, +Changes:list, +Options:dict, -Outcome) is det.
%
%   Sources has [File, Text] for each file, those extended first. Changes has [Number, Text] for each limit
%   to replace. Outcome is loaded(Summary) or problems(Problems).

load_rules(Rules, Sources, Changes, Options, Outcome) :-
    prepare(Rules, Options),
    last(Sources, [Main, _]),
    foldl(add_source(Rules), Sources, Files, 1, _),
    append(Files, Clauses0),
    exclude(overridden(Clauses0), Clauses0, Clauses),
    (   forall(member(Stage, [ define(Rules, Clauses), declare(Rules, Main, Clauses), state(Rules, Clauses0, Changes),
                               interpret(Rules), compile_rules(Rules) ]),
               ( \+ Rules:problem(_, _, _), attempt(Rules, Main:0, Stage) )),
        \+ Rules:problem(_, _, _)
    ->  summary(Rules, Summary),
        Outcome = loaded(Summary)
    ;   findall([File, Line, Problem], Rules:problem(File, Line, Problem), Found),
        list_to_set(Found, Problems),
        Outcome = problems(Problems)
    ).

prepare(Rules, Options) :-
    own_module(Rules, Own),
    forall(member(Module, [Rules, Own]), set_module(Module:base(system))),
    forall(declaration(Predicate), dynamic([Rules:Predicate, Own:Predicate])),
    dynamic(Rules:[ problem/3, defines/2, calls/1, runs_code/0, uses_operators/0, uses_setting/1, written/5,
                    check/5, declared/2, silent/1, replaced/4, listed/2 ]),
    assertz(Rules:time_limit(Options.time_limit)),
    forall(get_dict(Name, Options.measures, Unit), assertz(Rules:measure(Name, Unit))).

%!  unload_rules(+Rules) is det.

unload_rules(Rules) :-
    own_module(Rules, Own),
    forall(( member(Module, [Rules, Own]),
             current_predicate(_, Module:Head),
             predicate_property(Module:Head, dynamic),
             \+ predicate_property(Module:Head, imported_from(_))
           ),
           retractall(Module:Head)).

                /*  Reading  */

% Clauses are clause(Key, Level, Place, Head, Body). A file at a higher Level replaces those with its Keys.
add_source(Rules, [File, Text], Clauses, Level, Next) :-
    Next is Level + 1,
    text_terms(Text, Terms),
    findall(clause(Key, Level, File:Line, Head, Body),
            ( member(Term, Terms),
              arg(1, Term, Line),
              attempt(Rules, File:Line, term_clause(Term, Head, Body)),
              clause_key(Head, Key)
            ),
            Clauses).

term_clause(bad(_, Cause), _, _) :-
    term_text(Cause, Text),
    throw(rule_problem(syntax(Text))).
term_clause(term(_, Term, Singletons), Head, Body) :-
    (   var(Term)
    ->  refuse("a name that starts with a capital letter cannot stand alone", [])
    ;   ( Term = (:- Directive) ; Term = (?- Directive) )
    ->  \+ needless(Directive),
        refuse("a rule file may not run the directive ~w", [Directive])
    ;   Term = (_ --> _)
    ->  dcg_translate_rule(Term, (Head :- Body))
    ;   Term = (Head :- Body)
    ->  true
    ;   Head = Term,
        Body = true
    ),
    definable(Head),
    no_capitals(Head, Singletons).

needless(Directive) :-
    member(Form, [discontiguous(_), dynamic(_), encoding(utf8), style_check(_), extends(_)]),
    subsumes_term(Form, Directive).
needless(Directive) :-
    member(Library, [lists, apply, aggregate, pairs, ordsets, assoc, error, yall, solution_sequences]),
    member(Form, [use_module(library(Library)), use_module(library(Library), _)]),
    subsumes_term(Form, Directive).

definable(Head) :-
    (   ( \+ callable(Head) ; Head = _:_ ; Head = [_|_] )
    ->  refuse("~w cannot be defined in a rule file", [Head])
    ;   Head = (_, _)
    ->  refuse("a comma stands between two clauses: end each with a full stop", [])
    ;   functor(Head, Name, Arity),
        reserved(Head)
    ->  refuse("~w belongs to the vocabulary or to Prolog, and cannot be redefined", [Name/Arity])
    ;   true
    ).

reserved(Head) :-
    functor(Head, Name, Arity),
    (   vocabulary_word(Form),
        functor(Form, Name, Arity)
    ;   memberchk(Name, [ip, #, term_expansion, goal_expansion, =>, '.', >>, ^])
    ;   current_predicate(system:Name/Arity),
        predicate_property(system:Head, built_in)
    ),
    !.

no_capitals(Head, Singletons) :-
    (   functor(Head, Name, Arity),
        declaration(Name/Arity),
        member(Capitalised = Variable, Singletons),
        \+ sub_atom(Capitalised, 0, 1, _, '_'),
        contains_var(Variable, Head)
    ->  downcase_atom(Capitalised, Lower),
        refuse("~w starts with a capital letter, which makes it a variable: write ~w, or ~w in quotes",
               ['$VAR'(Capitalised), Lower, Capitalised])
    ;   true
    ).

clause_key(Head, Key) :-
    functor(Head, Name, Arity),
    (   Head = limit(Grade, Ref, _)
    ->  (   atomic(Grade), atomic(Ref)
        ->  atom_string(Text, Ref),
            Key = limit(Grade, Text)
        ;   Key = added
        )
    ;   Head = setting(Setting, _),
        atom(Setting)
    ->  Key = setting(Setting)
    ;   memberchk(Name/Arity, [setting/2, feature_type/1, family/2, harmless/1, synonym/2, measure/2, extends/1])
    ->  Key = added
    ;   Key = Name/Arity
    ).

overridden(Clauses, clause(Key, Level, _, _, _)) :-
    Key \== added,
    Higher is Level + 1,
    last(Clauses, clause(_, Top, _, _, _)),
    between(Higher, Top, Later),
    memberchk(clause(Key, Later, _, _, _), Clauses),
    !.

define(Rules, Clauses) :-
    own_module(Rules, Own),
    forall(( member(clause(_, _, Place, Head, _), Clauses),
             functor(Head, Name, Arity),
             \+ Rules:defines(Name/Arity, _)
           ),
           assertz(Rules:defines(Name/Arity, Place))),
    forall(member(clause(_, _, Place, Head, Body), Clauses),
           ignore(attempt(Rules, Place, ( safe_clause(Rules, (Head :- Body), Safe), assertz(Own:Safe) )))).

% solution(+Rules, +Clause, -Head, -Place) is nondet.
solution(Rules, clause(_, _, Place, Head0, Body0), Head, Place) :-
    (   Body0 == true
    ->  Head = Head0
    ;   own_module(Rules, Own),
        safe_clause(Rules, (Head0 :- Body0), (Solved :- Body)),
        catch(time_limited(Rules, findall(Solved, Own:Body, Heads)), Stop, stopped(Stop, Rules, Solved, Heads)),
        (   Heads == []
        ->  assertz(Rules:silent(Place))
        ;   true
        ),
        member(Head, Heads)
    ),
    (   ground(Head),
        acyclic_term(Head)
    ->  true
    ;   numbervars(Head, 0, _, [singletons(true)]),
        refuse("part of ~w has no value", [Head])
    ).

% A limit that loops or overflows is an error for each board that would be judged by it.
stopped(Stop, Rules, limit(Grade, Ref, _), [limit(Grade, Ref, '$stopped'(Why))]) :-
    stop_text(Stop, Why),
    !,
    (   ground(Grade)
    ->  true
    ;   Rules:grades([Grade|_])
    ),
    ignore(Ref = ?).
stopped(Stop, _, _, _) :-
    throw(Stop).

                /*  Declarations  */

declare(Rules, Main, Clauses) :-
    forall(( member(Fact, [feature_type(_), family(_, _), harmless(_), synonym(_, _)]), types:Fact ),
           assertz(Rules:Fact)),
    forall(( member(Clause, Clauses),
             Clause = clause(_, _, Place, Head, _),
             functor(Head, Name, Arity),
             declaration(Name/Arity),
             Name \== limit,
             attempt(Rules, Place, solution(Rules, Clause, Fact, Place)),
             \+ ( Fact = feature_type(_), Rules:Fact )
           ),
           ( assertz(Rules:Fact), assertz(Rules:declared(Fact, Place)) )),
    forall(( default_setting(Name, Value), \+ Rules:setting(Name, _) ), assertz(Rules:setting(Name, Value))),
    assertz(Rules:measure(class, name)),
    forall(Rules:declared(Fact, Place), ignore(attempt(Rules, Place, valid(Fact, Rules, Place)))),
    (   Rules:grades(_)
    ->  true
    ;   report(Rules, Main:0, "no grades are listed: start with a line like grades([prime, utility, reject]).", [])
    ).

valid(Fact, Rules, Place) :-
    (   single(Fact, Other),
        once(Rules:declared(Other, File:Line)),
        File:Line \== Place
    ->  refuse("this repeats what line ~w says", [Line])
    ;   well_formed(Fact, Rules)
    ->  true
    ;   functor(Fact, Name, _),
        example(Name, Example),
        refuse("~w is not right: it should look like ~w", [Fact, Example])
    ).

single(grades(_), grades(_)).
single(graded_face(_), graded_face(_)).
single(setting(Name, _), setting(Name, _)).

well_formed(grades(Grades), _)            :- is_set(Grades), Grades \== [], maplist(atom, Grades).
well_formed(extends(Name), _)             :- ( atom(Name) ; string(Name) ).
well_formed(graded_face(Which), _)        :- memberchk(Which, [as_given, better, poorer]).
well_formed(setting(Name, _), _)          :- atom(Name), \+ measure_name(Name).
well_formed(measure(Name, Unit), _)       :- atom(Name), atom(Unit).
well_formed(class(Name, Written), Rules)  :- atom(Name), condition(Rules, board, Written, _).
well_formed(feature_type(Type), Rules)    :- atom(Type), Type \== any, \+ Rules:family(Type, _).
well_formed(harmless(Type), Rules)        :- family_types(Rules, Type, [Type]).
well_formed(synonym(Name, Type), Rules)   :- atomic(Name), family_types(Rules, Type, [Type]), Rules:feature_type(Type).
well_formed(family(Name, Members), Rules) :- atom(Name), \+ Rules:feature_type(Name), family_types(Rules, Members, _).

example(grades,       grades([prime, utility, reject])).
example(extends,      extends(as1489)).
example(graded_face,  graded_face(better)).
example(setting,      setting(largest_hole, 12)).
example(measure,      measure(diameter, mm)).
example(class,        class(banana, elongation > 2)).
example(feature_type, feature_type(worm_hole)).
example(harmless,     harmless(surface_mark)).
example(synonym,      synonym(live_knot, sound_knot)).
example(family,       family(holes, [hole, worm_hole])).

                /*  Limits  */

state(Rules, Clauses, Changes) :-
    forall(member(clause(_, _, File:_, grades(Grades), true), Clauses), assertz(Rules:listed(File, Grades))),
    findall(stated(Level, Grade, Ref, Limit, Place),
            ( member(Clause, Clauses),
              Clause = clause(_, Level, Place, limit(_, _, _), _),
              attempt(Rules, Place, stated(Rules, Clause, Grade, Ref, Limit))
            ),
            All),
    findall(Grade-Ref-Level, member(stated(Level, Grade, Ref, _, _), All), Keys),
    reverse(Keys, Latest),
    partition(in_force(Latest), All, InForce, Replaced),
    forall(member(stated(_, Grade, Ref, Limit, Place), Replaced), assertz(Rules:replaced(Grade, Ref, Limit, Place))),
    forall(nth0(Number, InForce, stated(_, Grade, Ref, Original, Place)),
           (   (   memberchk([Number, Text], Changes)
               ->  read_limit(Text, Limit),
                   must_be(ground, Limit)
               ;   Limit = Original
               ),
               assertz(Rules:written(Number, Grade, Ref, Limit, Place))
           )).

stated(Rules, Clause, Grade, Ref, Limit) :-
    solution(Rules, Clause, limit(Grades, Written, Limit), File:_),
    (   is_list(Grades)
    ->  member(Grade, Grades)
    ;   Grade = Grades
    ),
    (   atomic(Written)
    ->  atom_string(Ref, Written)
    ;   refuse("put the reference ~w in quotes", [Written])
    ),
    findall(Known, grade_known_to(Rules, File, Known), Knowns),
    (   memberchk(Grade, Knowns)
    ->  true
    ;   unknown_name(grade, Grade, Knowns)
    ).

% A file that lists grades of its own may leave out some of those it inherits.
grade_known_to(Rules, File, Grade) :-
    ( Rules:grades(Grades) ; Rules:listed(File, Grades) ),
    is_list(Grades),
    member(Grade, Grades).

in_force(Latest, stated(Level, Grade, Ref, _, _)) :-
    memberchk(Grade-Ref-Last, Latest),
    Last == Level.

interpret(Rules) :-
    Rules:grades(Grades),
    findall(Grade-check(Number, Ref, Check),
            ( Rules:written(Number, Grade, Ref, Limit, Place),
              memberchk(Grade, Grades),
              assertz(Rules:limit(Grade, Ref, Limit)),
              attempt(Rules, Place, checks(Rules, Grades, Grade, Limit, Checks)),
              member(Check, Checks)
            ),
            Stated),
    append(Limited, [_], Grades),
    findall(Grade-Check, ( member(Grade, Limited), grade_check(Rules, Stated, Grade, Check) ), All),
    forall(nth0(Id, All, Grade-check(Number, Ref, Check)), assertz(Rules:check(Id, Number, Grade, Ref, Check))).

checks(Rules, Grades, Grade, Limit, Checks) :-
    limit_checks(Rules, Limit, Checks),
    (   last(Grades, Grade),
        \+ forall(member(Check, Checks), Check = check(_, _, allow(_)))
    ->  refuse("~w is the last grade, which takes what is left and has no limits: add a grade after it", [Grade])
    ;   true
    ).

% What a grade does not list is charged to its nothing_else limit, if it has one.
grade_check(Rules, Stated, Grade, Check) :-
    findall(Own, member(Grade-check(_, _, Own), Stated), Checks),
    (   memberchk(Grade-check(Number, Ref, check(_, _, nothing_else)), Stated)
    ->  true
    ;   Number = null,
        Ref = 'not listed'
    ),
    (   unlisted_checks(Rules, Checks, Implied),
        member(One, Implied),
        Check = check(Number, Ref, One)
    ;   member(Grade-Check, Stated)
    ).
