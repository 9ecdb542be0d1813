import { LoaderCircle } from "lucide-react";
import styles from "./spinner.module.css";

export const Spinner = () => <LoaderCircle className={styles.spinner} />;
