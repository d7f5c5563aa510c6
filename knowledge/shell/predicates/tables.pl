:- module(shell_tables, [tabulate/1, tabulate/2, save_csv/2, save_csv/3]).

/** <module> Every answer to a query, as a table
*/

:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(knowledge(shell/toplevel)).

:- meta_predicate tabulate(0), tabulate(?, 0), save_csv(+, 0), save_csv(+, ?, 0).

%!  tabulate(:Goal) is det.
%!  tabulate(+Columns, :Goal) is det.
%
%   Print every answer to Goal as a table. It has a column for each variable whose name does
%   not start with `_`, or for each in the list Columns, if it ever has a value.
%   Put a goal of several parts in brackets.
%
%   ?- tabulate(grade(Board, Grade)).
%   ?- tabulate([Id, Width], (feature(B, Id, knot), size(B, Id, _, Width))).

tabulate(Goal) :-
    named_variables(Goal, Columns),
    tabulate(Columns, Goal).

tabulate(Columns, Goal) :-
    headings_rows(Columns, Goal, Headings, Rows),
    python:print_table(Headings, Rows).

%!  save_csv(+File, :Goal) is det.
%!  save_csv(+File, +Columns, :Goal) is det.
%
%   Save every answer to Goal as a CSV file, with the columns that tabulate gives.
%   A file that exists is replaced only if it is named as overwrite(File).
%
%   ?- save_csv('grades.csv', grade(Board, Grade)).

save_csv(File, Goal) :-
    named_variables(Goal, Columns),
    save_csv(File, Columns, Goal).

save_csv(Target, Columns, Goal) :-
    must_be(ground, Target),
    (   Target = overwrite(File)
    ->  Overwrite = true
    ;   File = Target,
        Overwrite = false
    ),
    headings_rows(Columns, Goal, Headings, Rows),
    python:write_csv(File, Headings, Rows, Overwrite).

% A goal called from a program has no names for its variables, so all of them count.
named_variables(Goal, Columns) :-
    term_variables(Goal, Variables),
    include(typed_name, Variables, Named),
    (   Named == []
    ->  Columns = Variables
    ;   Columns = Named
    ).

typed_name(Variable) :-
    typed_name(Variable, _).

typed_name(Variable, Name) :-
    query_variables(Names),
    member(Name=Named, Names),
    Named == Variable,
    !.

headings_rows(Columns, Goal, Headings, Rows) :-
    must_be(list, Columns),
    foldl(heading, Columns, Headings, 0, _),
    findall(Row, ( Goal, maplist(cell, Columns, Row) ), Rows).

heading(Column, Heading, Place, Next) :-
    Next is Place + 1,
    (   typed_name(Column, Heading)
    ->  true
    ;   format(atom(Heading), "~p", ['$VAR'(Place)])
    ).

cell(Value, Cell) :-
    (   var(Value)
    ->  Cell = []
    ;   atomic(Value),
        Value \== []
    ->  Cell = Value
    ;   format(string(Cell), "~W", [Value, [spacing(next_argument), cycles(true)]])
    ).
