from obsigate.cli import main

main()
