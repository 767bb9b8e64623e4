"""The `gridkit` program, which has its process to itself."""

import gc


def main() -> None:
    # Searching freshly imported libraries for garbage, as they load and again at exit, finds none
    # and takes a fifth of a short command.
    gc.set_threshold(200_000)
    from gridkit import cli

    try:
        cli.main(prog_name="gridkit")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
