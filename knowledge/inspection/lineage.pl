:- module(lineage,
          [ lineage/2,
            defining/3,
            running_recipe/1,
            running/1
          ]).

/** <module> Which recipe is running, and the shipped one that it is based on */

%!  lineage(+Recipe, -Module) is multi.
%
%   Module is the recipe's own, and then the one that its based_on/1 names.

lineage(Recipe, Recipe).
lineage(Recipe, Base) :-
    current_predicate(Recipe:based_on/1),
    Recipe:based_on(Base).

%!  defining(+Recipe, +Goal, -Qualified) is semidet.
%
%   Qualified is Goal in the first module of the lineage that defines it.

defining(Recipe, Goal, Module:Goal) :-
    functor(Goal, Name, Arity),
    lineage(Recipe, Module),
    current_predicate(Module:Name/Arity),
    !.

%!  running(+Recipe) is det.
%!  running_recipe(-Recipe) is det.
%
%   Recipe's heuristics are in force until the query ends.

running(Recipe) :-
    b_setval(running_recipe, Recipe).

running_recipe(Recipe) :-
    (   nb_current(running_recipe, Module),
        atom(Module)
    ->  Recipe = Module
    ;   Recipe = recipe
    ).
