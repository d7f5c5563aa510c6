% Check a table place setting, in Prolog and in English. After Batchelor's program 5.
% Mended: the bays were never counted, the measures were passed in another order than they were read,
% and a limb's end has 2 white pixels in its neighbourhood, since cnw counts the middle one.
%
%     pipsh run examples/place_setting.pl -g demo

describe_table_scene :-
    eab(( cutlery_item(Kind), lmi(X, Y, Degrees),
          format("A ~w at ~0f, ~0f, lying at ~0f degrees.~n", [Kind, X, Y, abs(Degrees)]) )),
    (   acceptable_place_setting
    ->  writeln('The place setting is acceptable.')
    ;   writeln('The place setting is not acceptable.')
    ).

% What the one blob in the current image is.
cutlery_item(Kind) :-
    cwp(Area),
    keeping_images(( cvd, kgr(100), cbl(Bays) )),
    keeping_images(( ske, cnw, min, thr(2, 2), cbl(Ends) )),
    once(cutlery_item(Found, Area, Bays, Ends)),
    Kind = Found.

cutlery_item(mat,     Area, _, _) :- Area >= 5000.
cutlery_item(fork,    _,    _, 4).
cutlery_item(knife,   _,    0, _).
cutlery_item(spoon,   _,    2, _).
cutlery_item(unknown, _,    _, _).

% These clauses also give the grammar its nouns.
object_kind(X, mat)   :- examining(X, cutlery_item(mat)).
object_kind(X, fork)  :- examining(X, cutlery_item(fork)).
object_kind(X, knife) :- examining(X, cutlery_item(knife)).
object_kind(X, spoon) :- examining(X, cutlery_item(spoon)).

acceptable_place_setting :-
    object_kind(Mat, mat),
    left(Fork, Mat),                  object_kind(Fork, fork),
    right(Knife, Mat),                object_kind(Knife, knife),
    right(OuterKnife, Knife),         object_kind(OuterKnife, knife),
    right(SoupSpoon, OuterKnife),     object_kind(SoupSpoon, spoon),
    above(DessertFork, Mat),          object_kind(DessertFork, fork),
    above(DessertSpoon, DessertFork), object_kind(DessertSpoon, spoon),
    !.

in_english("There is one mat.
            A fork can be found on the left of the mat.
            There are two knives to the right of the mat.
            A knife is between the mat and a spoon.
            There is a fork above the mat.
            A spoon is above a fork.
            No knife is left of the mat.").

demo :-
    lay_table([fork(60), knife(340), knife(380), spoon(430)]),
    describe_table_scene,
    lay_table([knife(60), fork(340), knife(385), spoon(430)]),
    in_english(Text),
    false_sentences(Text, Sentences),
    forall(member(Sentence, Sentences),
           format("With a knife and fork exchanged, not true: ~s.~n", [Sentence])).

% The dessert things are laid on the picture turned over, so that they lie across it.
lay_table(BesideMat) :-
    blank_picture(300, 480),
    maplist(lay, [spoon(25), fork(75)]),
    transpose_picture,
    fill_box(110, 125, 190, 155),
    maplist(lay, BesideMat),
    thr.

lay(knife(X)) :- outline(X, [-4/280, -7/150, 0/125, 7/150, 4/280]).
lay(spoon(X)) :- outline(X, [-3/280, -3/160, 3/160, 3/280]), fill_ellipse(X, 148, 15, 23).
lay(fork(X))  :- outline(X, [-3/280, -3/175, -14/165, -14/125, -10/125, -10/158, -2/158, -2/125, 2/125, 2/158,
                             10/158, 10/125, 14/125, 14/165, 3/175, 3/280]).

outline(X, Offsets) :-
    findall([CornerX, Y], ( member(Offset/Y, Offsets), CornerX is X + Offset ), Corners),
    fill_polygon(Corners).
