from appwalker_services.cli.main import main

main()
