from appwalker_services.cli.launch import main

main()
