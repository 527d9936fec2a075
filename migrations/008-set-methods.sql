-- How the faults of a study's sets were chosen: each set's method.txt, with an empty line after each paragraph.
ALTER TABLE study ADD set_methods text NOT NULL DEFAULT '';
