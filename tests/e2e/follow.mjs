// Prints the id of each event that a stock EventSource gets, and "closed" once it stops by itself.
import { EventSource } from "eventsource";

const source = new EventSource(process.argv[2]);
source.onmessage = (message) => console.log(JSON.parse(message.data).id);
source.onerror = () => source.readyState === EventSource.CLOSED && console.log("closed");
