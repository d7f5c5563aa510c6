:- module(classic, []).
:- use_module(knowledge(inspection/recipe)).

/** <module> Sobey's method: find features by the statistics of local areas

Every level here is on a scale where clear wood is 200, whatever the camera's gain.
To change a step, copy this file, rename its module, and name the copy with `--detector`.
*/

:- public prepare/1, measure_strip/1, survey_strip/1, finish_board/3, looks_for/1.

%!  prepare(+Settings) is det.
prepare(Settings) :-
    (   Settings.weights == unknown
    ->  ip(load_boundary(boundary))
    ;   ip(load_boundary(Settings.weights, boundary))
    ).

%!  measure_strip(-Candidates) is det.
measure_strip(Candidates) :-
    strip_tones,
    ip(classify_local_areas(boundary, areas)),
    extent_method(Method),
    extents(Method, Extents),
    ip(merge_extents(Extents, FeatureAreas)),
    margins(Margins),
    ip(threshold_feature_areas(areas, FeatureAreas, Margins, 30)),
    ip(trim_blobs(tones, 0.25)),
    mask_candidates(Dark),
    with_overlooked(0, Dark, Blobs),    % the method itself finds all that is dark
    with_patches(Blobs, Candidates).

%!  survey_strip(-Survey) is det.
survey_strip(Survey) :-
    strip_survey(Survey).

%!  strip_tones is det.
%   Leave the strip's grey levels, as the boundary was trained on them, current and in the slot `tones`.
strip_tones :-
    ip(board_mask(strip)),
    ip(store(board)),
    ip(recall(picture)),
    ip(wood_tones(board)),
    ip(level_grain),
    ip(store(tones)).

% The thesis has two ways to box a feature within a local area. The first loses fewer faint knots.
extent_method(line_statistics).

extents(line_statistics, Extents) :-
    ip(line_statistics_extents(areas, 15, 60, Extents)).
extents(adaptive_threshold, Extents) :-
    margins(Margins),
    ip(adaptive_threshold_extents(areas, Margins, Extents)).

% Spruce's sound knots are paler than radiata pine's, for which the thesis has 20 to 70.
margins(_{least: 15, most: 25}).

%!  finish_board(+Board, +Candidates, -Findings) is det.
finish_board(Board, Candidates, Findings) :-
    interpret(Board, Candidates, Findings).

%!  looks_for(-Types) is det.
looks_for([sound_knot, partly_encased_knot, encased_knot, spike_knot, hole, pith, resin_pocket, resin_streak,
           check, split, wane, blue_stain]).
