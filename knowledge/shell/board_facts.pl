:- module(board_facts, [board_name/2, feature_row/8, forget_facts/2]).

/** <module> Prolog's copy of the open boards

Python holds the records. A board's features are copied over the first time a query asks for them,
so a large file opens at once, and is indexed from then on.
*/

:- use_module(library(lists)).

:- dynamic copied/2, row/9.

%!  board_name(?Board, -Name:atom) is nondet.
%
%   Board is open. It is Name, or the number that Name spells.
%
%   @error if no board is open, or none of that name.

board_name(Board, Name) :-
    (   var(Board)
    ->  python:current_board_name(_),
        python:board_names(Names),
        member(Name, Names),
        Board = Name
    ;   python:board_name(Board, Name)
    ).

%!  feature_row(?Board, ?Id, ?Type, ?Side, ?Along, ?Across, ?Length, ?Width) is nondet.

feature_row(Board, Id, Type, Side, Along, Across, Length, Width) :-
    python:shell_module(Shell),
    (   atom(Board),
        copied(Board, Shell)
    ->  Name = Board
    ;   board_name(Board, Name),
        copy_once(Name, Shell)
    ),
    row(Name, Shell, Id, Type, Side, Along, Across, Length, Width).

copy_once(Name, Shell) :-
    copied(Name, Shell),
    !.
copy_once(Name, Shell) :-
    python:board_features(Name, Rows),
    retractall(row(Name, Shell, _, _, _, _, _, _, _)),  % a copy that Ctrl-C cut short
    forall(member([Id, Type, Side, Along, Across, Length, Width], Rows),
           assertz(row(Name, Shell, Id, Type, Side, Along, Across, Length, Width))),
    assertz(copied(Name, Shell)).

%!  forget_facts(+Shell, +Boards) is det.
%
%   Boards is `all`, or a list of one name.

forget_facts(Shell, Boards) :-
    ignore(Boards = [Name]),
    retractall(copied(Name, Shell)),
    retractall(row(Name, Shell, _, _, _, _, _, _, _)).
