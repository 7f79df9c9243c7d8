from tempgraph.cli import main

main()
