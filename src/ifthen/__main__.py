from ifthen.cli.main import main

main()
