/* The command line and the token. */
#include "pathd/level.h"

#include <stdio.h>
#include <string.h>

static void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

TEST(bad_options_exit_2_and_are_named)
{
    static const char *const cases[][2] = {
        {"--bogus", "--bogus"},
        {"--workers=many", "--workers"},
        {"--workers=-1", "--workers"},
        {"--memory-mb=20", "--memory-mb"},
        {"--cache-mb=", "--cache-mb"},
        {"--queue-mb=1x", "--queue-mb"},
        {"--max-frame-mb=99999999999999999999", "--max-frame-mb"},
        {"--max-connections=0", "--max-connections"},
        {"--idle-seconds=nan", "--idle-seconds"},
        {"--listen=127.0.0.1:65536", "65536"},
        {"--listen=127.0.0.1", "127.0.0.1"},
        {"--token-file=no-such-file", "no-such-file"},
        {"--analytics=no-such-folder/log.db", "no-such-folder"},
        {"--listen=0.0.0.0:0", "token"},
    };
    char text[4096];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int code = daemon_run(WORDS(cases[i][0]), text, sizeof text);
        require(code == 2, "%s exits with %d: %s", cases[i][0], code, text);
        assert_contains(text, cases[i][1]);
        assert_null(strstr(text, "listening on"));
    }
    assert_int_equal(daemon_run(WORDS("--help"), text, sizeof text), 0);
    assert_contains(text, "--drain-seconds");
}

static void assert_only_sesame_opens(child server)
{
    static const char *const wrong[] = {"", "sesam", "sesame ", "Sesame", "sesamesesame"};
    level l = level_random(UNIFORM_SQUARES, 1, 8);
    peer member = peer_dial(server.port);
    say_hello(&member, 1, "sesame");
    expect(&member, FRAME(WELCOME));
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        peer p = peer_dial(server.port);
        say_hello(&p, 1, wrong[i]);
        say_hello(&p, 1, "sesame"); /* there is no second try */
        assert_contains(expect_failure(&p, 0, REASON(REFUSED))->message,
                        *wrong[i] ? "token is wrong" : "needs a token");
        expect(&p, FRAME(NONE));
        peer_close(&p);
        upload(&member, &l);
    }
    peer_close(&member);
    level_free(&l);
    daemon_stop(&server);
}

TEST(a_token_comes_from_a_file_or_the_environment)
{
    set_environment("GODWIT_TOKEN", "sesame");
    const child server = daemon_start(WORDS(NULL));
    set_environment("GODWIT_TOKEN", NULL);
    assert_only_sesame_opens(server);

    static const char *const saved[] = {"sesame", "sesame\n", "sesame\r\n", "\xef\xbb\xbfsesame\n"};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        write_text("token.txt", saved[i]);
        assert_only_sesame_opens(daemon_start(WORDS("--token-file=token.txt")));
    }
    char text[1024];
    write_text("token.txt", "\n");
    assert_int_equal(daemon_run(WORDS("--token-file=token.txt"), text, sizeof text), 2);
    assert_contains(text, "token");
}

TEST(a_proxy_is_served_only_where_there_is_a_token)
{
    static const char line[] = "PROXY TCP4 127.0.0.1 127.0.0.1 50000 7845\r\n";
    for (int guarded = 0; guarded <= 1; guarded++) {
        set_environment("GODWIT_TOKEN", guarded ? "sesame" : NULL);
        child server = daemon_start(WORDS("--workers=1"));
        set_environment("GODWIT_TOKEN", NULL);
        for (size_t cut = 1; cut < sizeof line; cut += 7) {
            peer p = peer_dial(server.port);
            (void)put_bytes(&p, line, cut);
            nap_ms(1);
            (void)put_bytes(&p, line + cut, strlen(line) - cut);
            say_hello(&p, 1, "sesame");
            if (guarded)
                expect(&p, FRAME(WELCOME));
            else
                assert_contains(expect_failure(&p, 0, REASON(REFUSED))->message, "token");
            peer_close(&p);
        }
        peer endless = peer_dial(server.port);
        for (int i = 0; i < 3; i++)
            (void)put_bytes(&endless, line, strlen(line) - 2);
        expect_dismissal(&endless);
        daemon_stop(&server);
    }
}
