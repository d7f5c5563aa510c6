:- module(ip,
          [ ip/1,
            (#)/1,
            (•)/2,
            eab/1,
            for_each_blob/1,
            op(900, fy, #),
            op(950, xfy, •)
          ]).

/** <module> Image operators from Prolog

ip/1 is the one door to Python. Backtracking does not undo an operator.
*/

:- use_module(library(error)).

:- meta_predicate ip(:), #(:), •(+, 0), eab(0), for_each_blob(0).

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
    ;   must_be(callable, Command),
        Command =.. [Name|Arguments],
        python:run_operator(Name, Arguments, Outputs),
        once(append(_, Outputs, Arguments))
    ).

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
    forall(between(1, Count, _), Goal).

%!  for_each_blob(:Goal) is semidet.
%!  eab(:Goal) is semidet.
%
%   Goal holds with each blob in turn alone in the current image, from the top down.
%   Its bindings are not kept, and the current and alternate images are put back.

for_each_blob(Goal) :-
    gensym('$blobs', Blobs),
    gensym('$images', Images),
    ip(number_blobs(Blobs, Count)),
    setup_call_cleanup(
        ip(save_images(Images)),
        forall(between(1, Count, Number), ( ip(isolate_blob(Blobs, Number)), Goal )),
        ( ip(restore_images(Images)), ip(forget(Images)), ip(forget(Blobs)) )).

eab(Goal) :-
    for_each_blob(Goal).

:- multifile prolog:message//1.

prolog:message(error(_, Context)) -->
    { subsumes_term(context(operators:_, _), Context),
      Context = context(_:Operator, Text),
      string(Text)
    },
    [ '~q: ~w'-[Operator, Text] ].
