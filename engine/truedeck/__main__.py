from truedeck.cli import main

main(prog_name="truedeck")
