:- module(shell_library, [declare_python_predicates/2, inherit_shell_predicates/1]).

/** <module> Gathering the shell's predicates

They live in the module shell_predicates, which a shell's own module inherits from. So they hide
SWI-Prolog's help/1 and edit/1 only in the shell, and a user's program may use any of their names.
*/

:- use_module(library(lists)).
:- use_module(input, []).
:- use_module(toplevel, []).

:- set_module(shell_predicates:base(system)).

%!  declare_python_predicates(+Module, +Predicates:list) is det.

declare_python_predicates(Module, Predicates) :-
    forall(member([Name, Arity], Predicates),
           ( functor(Head, Name, Arity),
             (   current_predicate(system:Name/Arity)
             ->  redefine_system_predicate(Module:Head)
             ;   true
             ),
             assertz(Module:(Head :- shell_library:call_python(Head)))
           )).

:- public call_python/1.

call_python(Head) :-
    Head =.. [Name|Arguments],
    flush_output(user_output),
    python:run_shell_predicate(Name, Arguments, Outputs),
    once(append(_, Outputs, Arguments)).

%!  inherit_shell_predicates(+Module) is det.

inherit_shell_predicates(Module) :-
    add_import_module(Module, shell_predicates, start),
    % The compiler goes straight to a built-in unless the module itself has one of that name.
    forall(member(Head, [consult(_), [_|_], make]),
           ( redefine_system_predicate(Module:Head),
             assertz(Module:(Head :- shell_library:consult_watched(Module, Head)))
           )).

:- public consult_watched/2.

consult_watched(_, make) :-     % every edit is already in force
    !.
consult_watched(Module, consult(Files)) :-
    !,
    consult_watched(Module, [Files]).
consult_watched(Module, Nested) :-
    flatten(Nested, Files),
    forall(member(File, Files), consult_file(Module, File)).

consult_file(Module, File) :-
    (   ( File == user ; compound(File), File \= _/_ )
    ->  system:consult(Module:File)
    ;   must_be(ground, File),
        format(atom(Path), "~w", [File]),
        (   source_location(Loading, _)
        ->  file_directory_name(Loading, Folder)
        ;   Folder = '.'
        ),
        python:consult_path(Folder, Path)
    ).
