:- module(ip,
          [ ip/1,
            (#)/1,
            (•)/2,
            eab/1,
            for_each_blob/1,
            keeping_images/1,
            op(900, fy, #),
            op(950, xfy, •)
          ]).

/** <module> Image operators from Prolog

ip/1 is the one door to Python. Backtracking does not undo an operator, but see reversibly/1.
*/

:- use_module(library(error)).

% While a goal runs, write/1, read_term/2 and current_op/3 go by the operators of user.
:- op(900, fy, user:(#)), op(950, xfy, user:(•)).

:- meta_predicate ip(:), #(:), •(+, 0), eab(0), for_each_blob(0), keeping_images(0).

%!  ip(:Command) is semidet.
%
%   Run an image operator, and unify its last arguments with what it measures.
%
%   @error existence_error(operator, Name/Arity), instantiation_error,
%   domain_error(Parameter, Value) or operator_error(Name), each with
%   context(operators:Name/Arity, Message).

ip(Qualified) :-
    strip_module(Qualified, Module, Command),
    (   var(Command)
    ->  instantiation_error(Command)
    ;   control(Command)
    ->  control(Command, Module)
    ;   nb_current(ip_wrapper, Wrapper),        % set by reversibly/1
        Wrapper \== none
    ->  call(Wrapper, ip:run(Command))
    ;   run(Command)
    ).

run(Command) :-
    must_be(callable, Command),
    Command =.. [Name|Arguments],
    python:run_operator(Name, Arguments, Outputs),
    once(append(_, Outputs, Arguments)).

control(eab(_)).
control(for_each_blob(_)).
control(_ • _).

control(eab(Goal), Module)           :- for_each_blob(Module:Goal).
control(for_each_blob(Goal), Module) :- for_each_blob(Module:Goal).
control(Times • Goal, Module)        :- Times • Module:Goal.

%!  #(:Command) is semidet.
%
%   The same as ip/1.

# Command :-
    ip(Command).

%!  •(+Times, :Goal) is semidet.
%
%   Goal succeeds Times times over. Its bindings are not kept.

Times • Goal :-
    Count is Times,
    must_be(nonneg, Count),
    repeated(Count, Goal).

% Not forall/2, whose backtracking would undo each round under reversibly/1.
repeated(0, _) :- !.
repeated(Count, Goal) :-
    copy_term(Goal, Fresh),
    once(Fresh),
    Left is Count - 1,
    repeated(Left, Goal).

%!  for_each_blob(:Goal) is semidet.
%!  eab(:Goal) is semidet.
%
%   Goal holds with each blob in turn alone in the current image, from the top down.
%   Its bindings are not kept, and the current and alternate images are put back.

for_each_blob(Goal) :-
    gensym('$blobs', Blobs),
    setup_call_cleanup(
        ip(number_blobs(Blobs, Count)),
        keeping_images(forall(between(1, Count, Number), ( ip(isolate_blob(Blobs, Number)), Goal ))),
        ip(forget(Blobs))).

eab(Goal) :-
    for_each_blob(Goal).

%!  keeping_images(:Goal) is semidet.
%
%   Goal holds, once, and however it ends the current and alternate images are put back.

keeping_images(Goal) :-
    gensym('$images', Images),
    setup_call_cleanup(
        ip(save_images(Images)),
        ( Goal -> ip(restore_images(Images)) ),
        ( run(restore_images(Images)), run(forget(Images)) )).

:- multifile prolog:message//1.

prolog:message(error(_, Context)) -->
    { subsumes_term(context(operators:_, _), Context),
      Context = context(_:Operator, Text),
      string(Text)
    },
    [ '~q: ~w'-[Operator, Text] ].
