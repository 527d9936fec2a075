<?php
// Runs before each request.

// DokuWiki names its cached style sheet after the port, which is another at every start.
$_SERVER['SERVER_PORT'] = '80';

if (getenv('COVERAGE')) {
    \pcov\start();
    // Registered while shutting down, this runs after the application's own handlers.
    register_shutdown_function('register_shutdown_function', static function (): void {
        \pcov\stop();
        $records = '';
        foreach (\pcov\collect() as $file => $lines) {
            $records .= "SF:$file\n";
            foreach ($lines as $line => $hits) {
                $records .= "DA:$line," . max($hits, 0) . "\n";
            }
            $records .= "end_of_record\n";
        }
        file_put_contents(getenv('COVERAGE'), $records, FILE_APPEND);
    });
}
