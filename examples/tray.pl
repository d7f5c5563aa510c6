% Draws a synthetic tray of fruit, some of it touching, at 0.5 mm a pixel: something for fruit.pl to sort.
%
%     pipsh run examples/tray.pl -g "tray, sav('tray.png')"

tray :-
    Orange = [240, 140, 20],
    Apple = [140, 190, 50],
    Bruise = [70, 50, 20],
    blank_picture(720, 520, [235, 238, 245]),
    fill_ellipse(100, 100, 76, 76, Orange),
    fill_ellipse(232, 110, 63, 63, Orange),
    fill_ellipse(160, 236, 76, 74, Apple),
    fill_ellipse(440, 110, 76, 74, Apple),
    fill_ellipse(425, 100, 15, 12, Bruise),
    fill_ellipse(620, 130, 78, 56, [245, 220, 40], 30),
    fill_ellipse(120, 430, 30, 28, [210, 30, 25]),
    fill_box(620, 400, 70, 60, [40, 70, 200]),
    draw_line([[260, 330], [300, 395], [360, 430], [430, 435], [500, 405], [560, 340]], [240, 210, 50], 64),
    gaussian_blur(1),
    add_noise(3).
