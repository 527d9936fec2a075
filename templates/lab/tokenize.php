<?php
// Reads files, each after a line with its length. Prints each token's kind and length, and an empty line after a file.
while (($length = fgets(STDIN)) !== false) {
    $listing = '';
    try {
        foreach (PhpToken::tokenize(stream_get_contents(STDIN, (int) $length), TOKEN_PARSE) as $token) {
            $listing .= $token->getTokenName() . ' ' . strlen($token->text) . "\n";
        }
    } catch (CompileError) {
        // What does not parse cannot run, and has nothing to mutate.
    }
    echo $listing, "\n";
}
