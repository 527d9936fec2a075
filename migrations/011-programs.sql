CREATE TABLE program_run (
    study_id int NOT NULL REFERENCES study ON DELETE CASCADE,
    program text NOT NULL CHECK (program <> ''),
    folded text NOT NULL,
    run text NOT NULL CHECK (run <> ''),
    items item_list NOT NULL,
    ratings smallint[] NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (study_id, folded, run),
    CHECK (cardinality(items) = cardinality(ratings))
);

COMMENT ON TABLE program_run IS 'One run of a program that rated a study''s items. Its ratings are not by people, so no answer or tally has them.';
COMMENT ON COLUMN program_run.folded IS 'The program''s name without letter case.';
COMMENT ON COLUMN program_run.items IS 'The id of the item of each rating. One that a draft has since lost is passed over.';
