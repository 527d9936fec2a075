-- Researchers, how they sign in, which studies they see, and what they did.

CREATE TABLE account (
    id            integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email         text NOT NULL UNIQUE,
    password_hash text, -- Argon2id; null until a password link is used
    created_at    timestamptz NOT NULL DEFAULT now()
);

-- Sessions and API tokens. Revoking one deletes it.
CREATE TABLE credential (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id integer NOT NULL REFERENCES account ON DELETE CASCADE,
    kind       text NOT NULL CHECK (kind IN ('session', 'api')),
    token_hash text COLLATE "C" NOT NULL UNIQUE,
    label      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);

CREATE INDEX credential_account ON credential (account_id);

CREATE TABLE member (
    study_id   integer NOT NULL REFERENCES study ON DELETE CASCADE,
    account_id integer NOT NULL REFERENCES account ON DELETE CASCADE,
    role       text NOT NULL CHECK (role IN ('owner', 'viewer')),
    PRIMARY KEY (study_id, account_id)
);

-- A link that works once: into a study, to set an account's password or, with neither, to make the first account.
CREATE TABLE invitation (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token_hash text COLLATE "C" NOT NULL UNIQUE,
    study_id   integer,
    invited_by integer,
    role       text CHECK (role IN ('owner', 'viewer')),
    account_id integer REFERENCES account ON DELETE CASCADE,
    expires_at timestamptz NOT NULL DEFAULT now() + interval '7 days',
    -- Someone who is removed from a study must not come back by a link that they made.
    FOREIGN KEY (study_id, invited_by) REFERENCES member ON DELETE CASCADE,
    CHECK (num_nulls(study_id, invited_by, role) IN (0, 3) AND num_nonnulls(study_id, account_id) <= 1)
);

-- Kept for any address that is tried, so that the throttle does not tell which ones have an account.
CREATE TABLE sign_in_attempt (
    email_hash text COLLATE "C" PRIMARY KEY,
    attempts   integer NOT NULL DEFAULT 1,
    last_at    timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX sign_in_attempt_age ON sign_in_attempt (last_at);

CREATE TABLE site (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Signs sessions and API tokens, so that the gate can tell them from made-up ones without the database.
    signing_key text NOT NULL,
    base_url    text NOT NULL -- as last served, for the links that commands print
);

CREATE TABLE journal (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    study_id integer NOT NULL REFERENCES study ON DELETE CASCADE,
    at       timestamptz NOT NULL DEFAULT now(),
    actor    text NOT NULL,
    deed     text NOT NULL
);

CREATE INDEX journal_study ON journal (study_id, id);

CREATE TRIGGER journal_is_final BEFORE UPDATE ON journal
    FOR EACH ROW EXECUTE FUNCTION refuse_change('the log cannot be changed');
