:- module(shell_input, [read_through_python/0]).

/** <module> Standard input for read/1 and its kin

Through Python, so that a goal and the top level take turns at one buffer, and Ctrl-C ends a wait.
*/

:- use_module(library(prolog_stream)).

:- public stream_read/2, stream_close/1.

%!  read_through_python is det.

read_through_python :-
    open_prolog_stream(shell_input, read, Stream, []),
    set_stream(Stream, eof_action(reset)),
    set_stream(Stream, alias(user_input)),
    set_input(Stream).

stream_read(_, Line) :-
    flush_output(user_output),
    python:input_line(Line).

stream_close(_).
