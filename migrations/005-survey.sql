-- What developers report of their own projects.

CREATE DOMAIN quantity AS float8 CHECK (VALUE >= 0 AND VALUE < 'infinity');

CREATE TABLE survey_response (
    id                 integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    study              integer NOT NULL REFERENCES study ON DELETE CASCADE,
    number             ordinal NOT NULL,
    code               text COLLATE "C" NOT NULL UNIQUE, -- the respondent's receipt
    -- These two tell a repeated submit from another person's equal answers.
    form_hash          text COLLATE "C", -- of the form's token; null for a post that had none
    digest             text COLLATE "C" NOT NULL, -- of the answers, without the e-mail address
    unit               text NOT NULL CHECK (unit IN ('count', 'percent')),
    level0             quantity NOT NULL,
    level1             quantity NOT NULL,
    level2             quantity NOT NULL,
    level3             quantity NOT NULL,
    level4             quantity NOT NULL,
    development_months quantity,
    testing_months     quantity,
    deployment_months  quantity,
    size               quantity,
    size_unit          text,
    description        text,
    submitted_at       timestamptz NOT NULL DEFAULT now(),
    exclusion          reason,
    is_excluded        boolean GENERATED ALWAYS AS (exclusion IS NOT NULL) STORED,
    UNIQUE (study, number),
    CHECK (level0 + level1 + level2 + level3 + level4 > 0)
);

CREATE INDEX survey_response_digest ON survey_response (study, digest);

-- Apart from the answers, so that no export can hold an address and one statement erases them all.
CREATE TABLE survey_contact (
    response integer PRIMARY KEY REFERENCES survey_response ON DELETE CASCADE,
    email    text NOT NULL
);

CREATE FUNCTION respondent_name(number integer) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'd' || substr(rater_name(number), 2)
$$;
