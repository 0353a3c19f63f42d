from fludetector.cli import main

main()
